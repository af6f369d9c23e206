package tool

var cargo = Tool{
	Names:       "cargo",
	ValueFlags:  "-C -Z --color --config --explain",
	Subcommands: "add build check clippy fetch install publish run test update",
	Actions:     []Action{{Kind: HarmlessStep, Commands: cargoFetches + ", +* " + cargoFetches}},
}

// cargoFetches may follow a toolchain, such as +nightly.
const cargoFetches = "add|fetch|generate-lockfile|info|install|publish|search|update|vendor|yank"
