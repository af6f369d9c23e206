package tool

const (
	npmSubcommands = "add audit ci dlx exec install outdated pack publish run test update upgrade view"
	// npmFetches are common to npm, pnpm and bun. A registry refuses a version that it has.
	npmFetches = "install|i|add|update|info|outdated|audit|publish"
)

var npm = Tool{
	Names: "npm",
	ValueFlags: "-C -w --access --cache --globalconfig --include --location --loglevel --omit --otp --prefix --registry " +
		"--scope --tag --userconfig --workspace",
	Subcommands: npmSubcommands,
	Wraps:       Wrapper{Verbs: "exec x", ValueFlags: packageRunnerFlags, OwnPath: true},
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "outdated|audit", Answer: 1, Errors: []string{"npm error", "npm ERR!"}},
		{Kind: HarmlessStep, Commands: npmFetches + "|ci|clean-install|up|upgrade|view|show|v|search|ping|whoami|dist-tag*|deprecate, " +
			"cache add, pack *"},
	},
}

var pnpm = Tool{
	Names:       "pnpm",
	ValueFlags:  "-C -F --dir --filter --filter-prod --loglevel --registry --reporter --store-dir",
	Subcommands: npmSubcommands,
	Wraps:       Wrapper{Verbs: "exec dlx", BareAgents: true, ValueFlags: packageRunnerFlags, OwnPath: true},
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "outdated|audit", Answer: 1, Errors: []string{"ERR_PNPM", "[ERR_PNPM", "ERROR", "[ERROR"}},
		{Kind: HarmlessStep, Commands: npmFetches + "|ci|fetch|up|upgrade|view"},
	},
}

var yarn = Tool{
	Names:       "yarn",
	ValueFlags:  "--cache-folder --cwd --modules-folder --mutex --network-concurrency --network-timeout --registry",
	Subcommands: npmSubcommands,
	Wraps:       Wrapper{Verbs: "exec dlx", BareAgents: true, ValueFlags: packageRunnerFlags, OwnPath: true},
	Actions: []Action{
		{Kind: NoStep, Commands: "", With: "-v --version"},
		{Kind: HarmlessStep, Commands: ""},
		{Kind: HarmlessStep, Commands: "outdated", Answer: 1, Errors: []string{"error ", `{"type":"error"`, "Usage Error"}},
		{Kind: HarmlessStep, Commands: "install|add|up|upgrade|info|audit|publish, global add, workspaces focus, npm audit|info|publish"},
	},
}

var bun = Tool{
	Names:       "bun",
	ValueFlags:  "-c -e -F -p -r --config --cwd --eval --filter --preload --print",
	Subcommands: npmSubcommands,
	Wraps:       Wrapper{Verbs: "x", ValueFlags: packageRunnerFlags, OwnPath: true},
	Actions:     []Action{{Kind: HarmlessStep, Commands: npmFetches + "|a|ci"}},
}
