package tool

var terraform = Tool{
	Names:       "terraform tofu",
	Subcommands: "apply destroy import init plan refresh",
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "plan", With: "-detailed-exitcode --detailed-exitcode -detailed-exitcode=true", Answer: 2},
		{Kind: NoStep, Commands: "fmt", Answer: 3},
		{Kind: HarmlessStep, Commands: "init|get|plan|refresh|output, providers lock|mirror, state list|pull|show"},
		// A resource that was made, but not recorded, would be made again.
		{Kind: UnsureStep, Commands: "apply|destroy|import, state push"},
	},
}
