package tool

var helm = Tool{
	Names: "helm",
	ValueFlags: "-n --burst-limit --kube-apiserver --kube-as-group --kube-as-user --kube-ca-file --kube-context --kube-token " +
		"--kubeconfig --namespace --qps --registry-config --repository-cache --repository-config",
	Subcommands: "dependency install pull push repo rollback test uninstall upgrade",
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "repo update|up, dependency|dependencies|dep update|up|build", Errors: []string{"...Unable to get an update"}},
		{Kind: HarmlessStep, Commands: "diff", With: "--detailed-exitcode", Answer: 2},
		{Kind: OnceOnlyStep, Commands: "install", With: "-g --generate-name", What: "the release"},
		{Kind: HarmlessStep, Commands: "pull|fetch|push|upgrade|diff|list|ls|status|history|get|show, repo add, registry login"},
		// A second rollback goes back to where the first began.
		{Kind: UnsureStep, Commands: "install|uninstall|rollback"},
	},
}
