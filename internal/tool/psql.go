package tool

import (
	"slices"

	"retryx/internal/command"
)

var psql = Tool{
	Names: "psql",
	ValueFlags: "-c -d -f -F -h -L -o -p -P -R -T -U -v --command --dbname --field-separator --file --host --log-file " +
		"--output --port --pset --record-separator --set --table-attr --username --variable",
	Effect: func(c Call) Effect { return psqlWork(c).effect() },
	Begin: func(c Call, _ Setup) Attempt {
		return beginSQL(c, psqlWork, "psql: error: connection to server", "psql: error: could not connect")
	},
}

func psqlWork(c Call) *sqlWork {
	args := command.Scan(spelledOut(c.Args, c.own.ValueFlags+" --list --single-transaction --version --help"), c.own.ValueFlags)
	work := &sqlWork{inTransaction: args.Has("-1 --single-transaction")}
	if c.Opaque() || args.Has("-l --list -V --version -? --help") {
		return work
	}
	if !args.Has("-c --command -f --file") {
		work.runFile(c, "-", standardSQL)
	}
	for _, option := range args.Options {
		switch option.Flag {
		case "-f", "--file":
			work.runFile(c, option.Value, standardSQL)
		case "-c", "--command":
			// The server runs all of one string in one transaction, unless it says otherwise.
			statements := standardSQL.statements(option.Value)
			if len(statements) > 1 && !work.inTransaction && !slices.ContainsFunc(statements, beginsTransaction) {
				statements = slices.Concat([]statement{{"begin"}}, statements, []statement{{"commit"}})
			}
			work.run(statements)
		}
	}
	return work
}
