package tool

import (
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
)

var git = Tool{
	Names:      "git",
	ValueFlags: "-C -c --git-dir --work-tree --namespace --config-env --attr-source",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Strong, Exits: []int{129}},
	}},
	// Git's servers take longer to come back, so its waits may double six times.
	Defaults:   Defaults{TransientOnly: true, Growth: 64, Ceiling: 2 * time.Minute},
	Subcommand: func(c Call) string { return parseGit(c).subcommand },
	Lookup:     gitLookup,
	Effect:     gitEffect,
	IsStep:     gitTalks,
}

// gitCall is a git command line, cut at its subcommand.
type gitCall struct {
	globals    []string
	subcommand string
	args       []string
}

func parseGit(c Call) gitCall {
	rest := command.ScanLeading(c.Args, c.own.ValueFlags).Operands
	if len(rest) == 0 || !madeOf(rest[0], "-") {
		return gitCall{}
	}
	return gitCall{globals: c.Args[:len(c.Args)-len(rest)], subcommand: rest[0], args: rest[1:]}
}

func gitTalks(c Call) bool {
	_, talks := parseGit(c).remote()
	return talks
}

func gitEffect(c Call) Effect {
	if gitTalks(c) {
		return Effect{Repeat: Harmless}
	}
	return Effect{}
}
