package tool

import "retryx/internal/classify"

var helm = Tool{
	Names:       "helm",
	Subcommands: "dependency install pull push repo rollback test uninstall upgrade",
	Profile:     classify.Profile{IsClient: true},
}
