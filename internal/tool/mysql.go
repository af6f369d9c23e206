package tool

import (
	"slices"
	"strings"

	"retryx/internal/command"
)

var mysql = Tool{
	Names:      "mysql mariadb",
	ValueFlags: "-D -e -h -P -S -u --database --execute --host --init-command --port --socket --user",
	Secrets:    SecretFlags{Flags: "-p", AttachedOnly: true},
	Effect:     func(c Call) Effect { return mysqlWork(c).effect() },
	// These are the errors of a connection that was never made.
	Begin: func(c Call, _ Setup) Attempt { return beginSQL(c, mysqlWork, "ERROR 1040", "ERROR 1203", "ERROR 200") },
}

func mysqlWork(c Call) *sqlWork {
	// The letters of -pPASSWORD are no flags.
	args := command.Scan(slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-p") }), c.own.ValueFlags)
	work := &sqlWork{}
	if c.Opaque() || args.Has("-V --version -? --help") {
		return work
	}
	if !args.Has("-e --execute") {
		work.runFile(c, "-", mySQL)
	}
	for _, text := range args.Values("--init-command -e --execute") {
		work.run(mySQL.statements(text))
	}
	return work
}
