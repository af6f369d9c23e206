// Package tool holds all that retryx knows of particular programs: one file for
// each, and one line for each in the table.
package tool

import (
	"context"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/policy"
)

// Tool describes a program. Every field but Names may be left out, and most
// tools need only the first group.
type Tool struct {
	Names command.Words
	// ValueFlags take a value.
	ValueFlags command.Words
	// Subcommands are those worth telling apart. Only a listed word is ever
	// taken, so that no flag's value can be mistaken for one.
	Subcommands command.Words
	// Actions say which calls are steps, and what each does.
	Actions  []Action
	Secrets  SecretFlags
	Profile  classify.Profile
	Defaults Defaults

	// Wraps is set for a program that runs the rest of its command line.
	Wraps Wrapper
	// Agent is set for a coding agent.
	Agent *Agent

	// These take the place of Subcommands and Actions where a list will not do.
	// Each is described at the method of Call that has its name.
	Subcommand func(Call) string
	Effect     func(Call) Effect
	IsStep     func(Call) bool
	IsAnswer   func(call Call, exitCode int) bool
	Begin      func(Call, Setup) Attempt

	// Target reads the server from the command line. By default it is the first URL.
	Target func(Call) policy.TargetName
	// Lookup finds a target that takes a process to find. It returns nil for a call that has none.
	Lookup func(Call) func(context.Context) policy.TargetName
	// WorkDir returns the folder that the call's own flags tell it to work in, or "".
	WorkDir func(Call) string
	// Codes are those that only its own reader gives.
	Codes func() []classify.Code
}

// SecretFlags are the flags that take a secret in this program, though their names do not say so.
type SecretFlags struct {
	Flags command.Words
	// Fields take a request's name=value, which is a secret if it would be one in a URL.
	Fields command.Words
	// AttachedOnly is for flags that prompt when they stand alone.
	AttachedOnly bool
	// Once is for a wrapper, whose flags mean something else to what it runs.
	Once bool
	// After holds the letters that may precede the flag in a cluster.
	After string
}

// Defaults are the settings that differ for a program.
type Defaults struct {
	// TransientOnly is for a program whose unrecognised failures are hardly ever passing ones.
	TransientOnly bool
	// Growth, if set, makes the longest wait that many first waits, up to Ceiling.
	Growth  int
	Ceiling time.Duration
	// MalformedRetries, if set, limits the retries of unusable output.
	MalformedRetries int
}

// Repeat says what a second run of a command would do.
type Repeat int

// The kinds of effect.
const (
	NotKnown Repeat = iota
	Harmless
	OnceOnly
)

// Effect is what a command does to the world.
type Effect struct {
	Repeat Repeat
	// What names a once-only effect for messages, such as "the POST". It holds no argument.
	What string
	// Partial means that the command has other parts, so a failure that was
	// turned away does not show that the effect was.
	Partial bool
}

// unknown stands for every program that is not in the table.
var unknown Tool

// Named returns the tool of that name, or one that knows nothing.
func Named(name command.Name) *Tool { return find(table, name) }

func find(tools []*Tool, name command.Name) *Tool {
	if at := slices.IndexFunc(tools, func(t *Tool) bool { return t.Names.Has(string(name)) }); at >= 0 {
		return tools[at]
	}
	return &unknown
}

// Shimmed lists the programs that can be steps, or can run one out of a shim's reach.
func Shimmed() []command.Name {
	var names []command.Name
	for _, t := range table {
		if t.IsShimmed() {
			for name := range strings.FieldsSeq(string(t.Names)) {
				names = append(names, command.Name(name))
			}
		}
	}
	return names
}

// IsShimmed reports whether the tool's programs get shims.
func (t *Tool) IsShimmed() bool { return t.IsStep != nil || len(t.Actions) > 0 || t.Wraps.OwnPath }

// Codes lists the codes that tools give beside the classifier's.
func Codes() []classify.Code {
	var codes []classify.Code
	for _, t := range table {
		for _, rule := range t.Profile.Exits {
			codes = append(codes, rule.Code)
		}
		if t.Codes != nil {
			codes = append(codes, t.Codes()...)
		}
	}
	return codes
}
