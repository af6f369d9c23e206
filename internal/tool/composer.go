package tool

var composer = Tool{
	Names:       "composer",
	ValueFlags:  "-d --working-dir",
	Subcommands: librarySubcommands,
	Actions:     []Action{{Kind: HarmlessStep, Commands: composerFetches + ", global " + composerFetches}},
}

const composerFetches = "install|i|update|u|upgrade|require|r|reinstall"
