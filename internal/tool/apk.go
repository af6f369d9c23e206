package tool

var apk = Tool{
	Names:       "apk",
	ValueFlags:  "-p -t -X --arch --cache-dir --keys-dir --repositories-file --repository --root --timeout --virtual --wait",
	Subcommands: systemSubcommands,
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "update|upgrade", Errors: []string{"WARNING: ", "ERROR: "}},
		{Kind: HarmlessStep, Commands: "add|fetch|fix"},
	},
}
