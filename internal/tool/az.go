package tool

import "retryx/internal/classify"

var az = Tool{
	Names:       "az",
	Subcommands: "acr aks deployment group keyvault login storage vm webapp",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Weak, Exits: []int{2}},
		{Class: classify.NotFound, Code: "CLOUD.NOT_FOUND", Weight: classify.Weak, Exits: []int{3}},
	}},
}
