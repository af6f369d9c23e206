package tool

import (
	"retryx/internal/classify"
	"retryx/internal/policy"
)

var ollama = Tool{
	Names:       "ollama",
	Subcommands: "create pull push run",
	Profile:     classify.Profile{IsClient: true},
	Target:      func(Call) policy.TargetName { return "ollama" },
}
