package tool

// systemSubcommands are those of the systems' package managers.
const systemSubcommands = "add dist-upgrade download fetch install update upgrade"

var apt = Tool{
	Names:       "apt apt-get",
	ValueFlags:  "-a -c -o -P -t --build-profiles --config-file --default-release --host-architecture --option --target-release",
	Subcommands: systemSubcommands,
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "update", Errors: []string{"W: ", "Warning: "}},
		{Kind: HarmlessStep, Commands: "install|reinstall|upgrade|dist-upgrade|full-upgrade|build-dep|satisfy|download|source"},
	},
}
