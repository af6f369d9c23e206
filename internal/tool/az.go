package tool

import "retryx/internal/classify"

var az = Tool{
	Names:      "az",
	ValueFlags: "-g -n -o --name --output --query --resource-group --subscription",
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "login", With: "--service-principal --identity"},
		{Kind: NoStep, Commands: "**", With: "--follow"},
		{Kind: NoStep, Commands: "login|logout|interactive|config|configure|feedback|upgrade|version|ssh|serial-console, " +
			"** ssh|exec|attach|tail|tunnel|browse|connect|rdp|create-remote-connection"},
		{Kind: UnsureStep, Commands: "** " + cloudWrites},
		{Kind: HarmlessStep, Commands: "** list*|show*|get-*|exists|download*|wait, acr login, extension add"},
		{Kind: UnsureStep, Commands: "*"},
	},
	Subcommands: "acr aks deployment group keyvault login storage vm webapp",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Weak, Exits: []int{2}},
		{Class: classify.NotFound, Code: "CLOUD.NOT_FOUND", Weight: classify.Weak, Exits: []int{3}},
	}},
}
