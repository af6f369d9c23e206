package tool

import (
	"retryx/internal/policy"
)

var ollama = Tool{
	Names:       "ollama",
	Subcommands: "create pull push run",
	Target:      func(Call) policy.TargetName { return "ollama" },
}
