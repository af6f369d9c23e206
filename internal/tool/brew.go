package tool

var brew = Tool{
	Names:       "brew",
	Subcommands: systemSubcommands,
	Actions: []Action{
		{Kind: NoStep, Commands: "install|reinstall", With: "-i --interactive -d --debug"},
		{Kind: HarmlessStep, Commands: "install|reinstall|update|upgrade|fetch, tap *, bundle install"},
	},
}
