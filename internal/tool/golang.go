package tool

var golang = Tool{
	Names:       "go",
	ValueFlags:  "-C",
	Subcommands: "build generate get install list mod run test vet",
	Actions:     []Action{{Kind: HarmlessStep, Commands: "get|install, mod download|tidy|vendor, work sync|vendor"}},
}
