package tool

var kubectl = Tool{Names: "kubectl oc", Subcommands: "apply cp create delete describe exec get logs patch rollout scale wait"}
