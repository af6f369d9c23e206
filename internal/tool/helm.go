package tool

var helm = Tool{
	Names:       "helm",
	Subcommands: "dependency install pull push repo rollback test uninstall upgrade",
}
