package tool

var conda = Tool{
	Names:       "conda mamba micromamba",
	ValueFlags:  "-n -p -r --name --prefix --rc-file --root-prefix",
	Subcommands: pythonSubcommands,
	Actions:     []Action{{Kind: HarmlessStep, Commands: "install|create|update|upgrade|search, env create|update"}},
}
