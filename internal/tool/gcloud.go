package tool

// cloudWrites come before the verbs that read, since a resource may bear one of those as its name.
const cloudWrites = "add*|call|create|delete|deploy|execute|import|invoke|publish|put|remove*|send|set*|start|submit|update"

var gcloud = Tool{
	Names: "gcloud",
	ValueFlags: "--account --billing-project --configuration --filter --flags-file --format --impersonate-service-account " +
		"--location --project --region --verbosity --zone",
	Subcommands: "app artifacts auth builds compute container functions run sql storage",
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "auth activate-service-account|print-*, components install"},
		{Kind: NoStep, Commands: "**", With: "--stream --follow"},
		{Kind: NoStep, Commands: "auth|components|config|docker|info|init|topic|version, storage cp ** -, " +
			"** help|interactive|emulators|dev|local|ssh|connect*|tail*|stream-logs|proxy|start-iap-tunnel|start-tcp-tunnel"},
		{Kind: UnsureStep, Commands: "** " + cloudWrites},
		{Kind: HarmlessStep, Commands: "** list*|describe|get-*, secrets versions access, storage cp|rsync|ls|cat"},
		{Kind: UnsureStep, Commands: "*"},
	},
}

var gsutil = Tool{
	Names:      "gsutil",
	ValueFlags: "-i -o -u",
	Actions: []Action{
		{Kind: NoStep, Commands: "config|help|version|update|test|hash, cp ** -"},
		{Kind: HarmlessStep, Commands: "cp|rsync|ls|cat|du|stat|setmeta"},
		{Kind: UnsureStep, Commands: "*"},
	},
}
