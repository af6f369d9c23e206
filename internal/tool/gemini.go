package tool

import "retryx/internal/classify"

var gemini = Tool{
	Names: "gemini",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.Auth, Code: "MODEL.ACCESS", Weight: classify.Weak, Exits: []int{41}},
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Weak, Exits: []int{42, 52}},
		{Class: classify.Rejected, Code: "MODEL.STOPPED", Weight: classify.Weak, Exits: []int{53}},
		{Class: classify.Local, Code: "LOCAL.DEPENDENCY", Weight: classify.Weak, Exits: []int{44}}, // no sandbox
	}},
}

var otherAgents = Tool{Names: "claude codex copilot"}
