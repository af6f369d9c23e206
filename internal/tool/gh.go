package tool

import "retryx/internal/classify"

const forgeSubcommands = "api auth ci issue mr pr release repo run secret workflow"

var gh = Tool{
	Names:       "gh",
	Subcommands: forgeSubcommands,
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.Auth, Code: "GH.AUTH", Weight: classify.Fair, Exits: []int{4}},
	}},
}

var glab = Tool{Names: "glab", Subcommands: forgeSubcommands}
