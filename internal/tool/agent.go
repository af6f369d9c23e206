package tool

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/policy"
)

// Agent describes a coding agent. Its Tool's IsStep picks the turns that are retried in place.
type Agent struct {
	// isBareTurn, if set, picks the turns that are no steps, as they may be a dialogue.
	isBareTurn func(Call) bool
	// model returns the one that it is told to use, or "".
	model func(Call) string
	// printsEvents reports whether the arguments name a format of events.
	printsEvents func(Call) bool
	edits        editRules
	// output is for beginTurn. An agent with a reader of its own leaves it out.
	output outputRules
}

// agentDefaults spare a second payment for a turn that would only fail again.
var agentDefaults = Defaults{TransientOnly: true, MalformedRetries: 1}

// IsAgent reports whether the call is judged as a coding agent.
func (c Call) IsAgent() bool { return c.Tool.Agent != nil }

// IsTurn reports whether the call sends an agent a prompt and waits for the answer.
// A script that stands for an agent is taken to.
func (c Call) IsTurn() bool {
	agent := c.Tool.Agent
	return agent != nil && (c.Opaque() || c.IsStep() || agent.isBareTurn != nil && agent.isBareTurn(c))
}

// Turns returns the call if it is a turn, or else the turns in its script. Handled are those whose failure it carries on from.
func (c Call) Turns() (required, handled []Call) {
	if c.IsTurn() && (c.Script == "" || c.InScript) {
		return []Call{c}, nil
	}
	among := func(commands [][]string) (turns []Call) {
		for _, words := range commands {
			if inner := c.inScript(words); inner.IsTurn() {
				turns = append(turns, inner)
			}
		}
		return turns
	}
	first, second := c.Script.Commands()
	return among(first), among(second)
}

// AsLastAgent returns a script that ends in a turn, as in `cat file | agent`, judged as that agent.
// So is one whose last turn prints events, since they must not pass for the answer.
func (c Call) AsLastAgent() Call {
	if c.IsAgent() {
		return c
	}
	if last := c.inScript(c.Script.LastCommand("tee cat")); last.IsTurn() {
		return c.As(last.Name)
	}
	if last := c.lastTurn(); last.printsEvents() {
		return c.As(last.Name)
	}
	return c
}

// lastTurn returns a call of no known program if there is no turn.
func (c Call) lastTurn() Call {
	required, handled := c.Turns()
	if all := slices.Concat(handled, required); len(all) > 0 {
		return all[len(all)-1]
	}
	return c.inScript(nil)
}

// HasTranscriptOnStderr reports whether any of the call's turns prints one there.
func (c Call) HasTranscriptOnStderr() bool {
	return slices.ContainsFunc(slices.Concat(c.Turns()), func(turn Call) bool { return turn.Tool.Agent.output.lastSection != nil })
}

func (c Call) printsEvents() bool { return c.own.Agent != nil && c.own.Agent.printsEvents(c) }

// Model returns the model that a turn uses, or "" for any other call.
func (c Call) Model() policy.Model {
	switch {
	case !c.IsTurn():
		return ""
	case c.Opaque():
		return policy.DefaultModel
	}
	return cmp.Or(policy.Model(strings.ToLower(c.expanded(c.own.Agent.model(c)))), policy.DefaultModel)
}

// LimitedModel returns the model that a usage limit holds for, or "" for all of them.
func (c Call) LimitedModel(limit classify.Finding) policy.Model {
	const namesOne command.Words = "model opus sonnet"
	words := strings.FieldsFunc(strings.ToLower(limit.Evidence), func(r rune) bool { return r < 'a' || r > 'z' })
	if model := c.Model(); model != policy.DefaultModel || slices.ContainsFunc(words, namesOne.Has) {
		return model
	}
	return ""
}

// expanded fills in the variables in one of a script's words.
func (c Call) expanded(word string) string {
	if !c.InScript {
		return word
	}
	return os.Expand(word, c.getenv)
}

// promptsBare is for an agent that takes a prompt with no flag, and answers it without a dialogue when it has no terminal.
func promptsBare(c Call, subcommands, otherModes command.Words) bool {
	args := c.Scan()
	return !subcommands.Has(args.Operand(0)) && !args.Has("-h --help -v --version "+otherModes)
}
