package tool

var poetry = Tool{
	Names:       "poetry pipenv pdm",
	ValueFlags:  "-C -P --directory --project",
	Subcommands: pythonSubcommands,
	Actions:     []Action{{Kind: HarmlessStep, Commands: "install|sync|lock|add|update|publish, self add|update"}},
}
