package tool

import "slices"

var sqlite = Tool{
	Names:      "sqlite3",
	ValueFlags: "-cmd --cmd -init --init -newline -nullvalue -separator --separator -vfs -mmap -maxsize -nonce",
	Effect:     func(c Call) Effect { return sqliteWork(c).effect() },
	Begin:      func(c Call, _ Setup) Attempt { return beginSQL(c, sqliteWork) },
}

// sqliteWork takes the operands after the database for SQL.
func sqliteWork(c Call) *sqlWork {
	args, work := c.Scan(), &sqlWork{}
	if c.Opaque() || slices.ContainsFunc(c.Args, func(arg string) bool { return isOneOf("-readonly|--readonly|-version|--version", arg) }) {
		return work
	}
	for _, path := range args.Values("-init --init") {
		work.runFile(c, path, standardSQL)
	}
	for _, text := range append(args.Values("-cmd --cmd"), args.Operands[min(1, len(args.Operands)):]...) {
		work.run(standardSQL.statements(text))
	}
	if len(args.Operands) < 2 {
		work.runFile(c, "-", standardSQL)
	}
	return work
}
