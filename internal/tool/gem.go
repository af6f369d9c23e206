package tool

// librarySubcommands are those of Ruby's, PHP's and .NET's package managers.
const librarySubcommands = "build exec install publish push require restore test update"

var gem = Tool{
	Names:       "gem",
	ValueFlags:  "-C --config-file",
	Subcommands: librarySubcommands,
	Actions:     []Action{{Kind: HarmlessStep, Commands: "install|i|update|fetch|push|yank|search|outdated"}},
}

var bundle = Tool{
	Names:       "bundle bundler",
	ValueFlags:  "-j -r --gemfile --jobs --path --retry --with --without",
	Subcommands: librarySubcommands,
	Actions: []Action{
		{Kind: NoStep, Commands: "", With: "-v --version"},
		{Kind: HarmlessStep, Commands: ""},
		{Kind: HarmlessStep, Commands: "outdated", Answer: 1, Errors: []string{"Bundler::", "Gem::", "Could not"}},
		{Kind: HarmlessStep, Commands: "install|update|add|lock|cache|package"},
	},
}
