package tool

var kubectl = Tool{
	Names: "kubectl oc",
	ValueFlags: "-f -k -l -n -o -p -s -v --as --as-group --cache-dir --certificate-authority --client-certificate --client-key " +
		"--cluster --context --kubeconfig --namespace --request-timeout --server --tls-server-name --token --user",
	Subcommands: "apply cp create delete describe exec get logs patch rollout scale wait",
	Actions: []Action{
		{Kind: NoStep, Commands: "get", With: "-w --watch --watch-only"},
		{Kind: NoStep, Commands: "apply edit-last-applied"},
		{Kind: HarmlessStep, Commands: "diff", Answer: 1},
		{Kind: HarmlessStep, Commands: "apply|get|describe|replace|scale|set"},
		{Kind: UnsureStep, Commands: "create|delete|patch|label|annotate, rollout restart|undo"},
	},
}
