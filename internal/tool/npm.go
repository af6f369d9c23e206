package tool

const npmSubcommands = "add audit ci dlx exec install outdated pack publish run test update upgrade view"

var (
	npm  = Tool{Names: "npm", Subcommands: npmSubcommands, Wraps: Wrapper{Verbs: "exec x", ValueFlags: packageRunnerFlags, OwnPath: true}}
	pnpm = Tool{Names: "pnpm yarn", Subcommands: npmSubcommands, Wraps: Wrapper{Verbs: "exec dlx", BareAgents: true, ValueFlags: packageRunnerFlags, OwnPath: true}}
	bun  = Tool{Names: "bun", Subcommands: npmSubcommands, Wraps: Wrapper{Verbs: "x", ValueFlags: packageRunnerFlags, OwnPath: true}}
)
