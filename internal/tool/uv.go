package tool

var uv = Tool{
	Names:       "uv",
	ValueFlags:  "--allow-insecure-host --cache-dir --color --config-file --directory --project",
	Subcommands: pythonSubcommands,
	Actions:     []Action{{Kind: HarmlessStep, Commands: "sync|lock|add|export|publish, pip install|sync|compile, tool|python install|upgrade"}},
}
