package tool

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/policy"
)

// agentDefaults spare a second payment for a turn that would only fail again.
var agentDefaults = Defaults{TransientOnly: true, MalformedRetries: 1}

// otherAgents are known by name alone.
var otherAgents = Tool{Names: "copilot"}

// agentEffect leaves it to the attempt to tell what a turn has changed.
func agentEffect(Call) Effect { return Effect{Repeat: Harmless} }

// IsTurn reports whether the call sends an agent a prompt and waits for the answer.
// A script that stands for an agent is taken to.
func (c Call) IsTurn() bool {
	return c.Tool.Agent && (c.Opaque() || c.IsStep() || c.own.IsTurn != nil && c.own.IsTurn(c))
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
func (c Call) AsLastAgent() Call {
	if last := c.inScript(c.Script.LastCommand()); last.IsTurn() && !c.Tool.Agent {
		return c.As(last.Name)
	}
	return c
}

// Model returns the model that a turn uses, or "" for any other call.
func (c Call) Model() policy.Model {
	switch {
	case !c.IsTurn():
		return ""
	case c.Opaque():
		return policy.DefaultModel
	}
	return cmp.Or(policy.Model(strings.ToLower(c.expanded(c.own.Model(c)))), policy.DefaultModel)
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

// agentCLI describes an agent's own command line, which prints either text or JSON events.
type agentCLI struct {
	// eventArgs returns the arguments that ask for events, or nil if they name a format already.
	eventArgs func(Call) []string
	// printsEvents reports whether the arguments name a format of events.
	printsEvents func(command.Arguments) bool
	// readEvent notes one JSON object in the turn, and reports whether it was an event.
	readEvent func(t *turn, object []byte) bool

	// errorOpenings begin the line of an error on stderr, and answerErrors that
	// of one which is printed in the answer's place.
	errorOpenings, answerErrors []string
	// isOwnMessage, if set, tells such an error from an answer, where the exit code does not.
	isOwnMessage func(line string) bool
	// lastSection is for an agent that prints its transcript on stderr, where only a marked line is then an error.
	lastSection func(stderr []string) (section []string, inTranscript bool)
	// lateReset is how much later than it says a usage limit may end.
	lateReset time.Duration

	// otherFolders are the flags that let it work where the check of the work tree does not look.
	otherFolders command.Words
	// editFlag returns the flag that lets the agent edit, or "". decides means that settings do not count.
	editFlag func(command.Arguments) (flag string, decides bool)
	// settings lists its config files, and editSettings the words in them that may let it edit.
	settings     func(c Call, home string) []string
	editSettings []string
}

func (a *agentCLI) begin(c Call, setup Setup) Attempt {
	if !c.IsTurn() {
		return Attempt{}
	}
	allowed := a.permissionToEdit(c)
	if c.Redirected {
		return Attempt{MayEdit: allowed != "", Read: func(end End) Reading { return Reading{Finding: a.judgeStderr(end), Allowed: allowed} }}
	}
	attempt := Attempt{MayEdit: allowed != ""}
	format := a.formatOf(c)
	if setup.WholeFormat && c.Rewritable() {
		if args := a.eventArgs(c); args != nil {
			attempt.Argv, format = c.WithArgs(args), eventFormat
		}
	}
	output := newAgentOutput(a, format, setup.Answer)
	attempt.Stdout, attempt.Read = output, func(end End) Reading {
		t := output.finish()
		reading := Reading{Allowed: cmp.Or(allowed, t.edit)}
		if c.Scan().Has(a.otherFolders) {
			reading.Hazard = reading.Allowed
		}
		if !end.Stopped {
			reading.Finding = a.judge(t, end)
		}
		return reading
	}
	return attempt
}

func (a *agentCLI) formatOf(c Call) agentFormat {
	switch {
	case c.Opaque(), c.InScript && slices.ContainsFunc(c.Args, func(word string) bool { return strings.Contains(word, "$") }):
		return unseenFormat
	case a.printsEvents(c.Scan()):
		return eventFormat
	default:
		return textFormat
	}
}

// permissionToEdit says what lets the turn edit, as a clause, or is empty.
func (a *agentCLI) permissionToEdit(c Call) string {
	flag, decides := a.editFlag(command.Scan(c.Args, c.Tool.ValueFlags))
	if flag != "" {
		return "with " + flag + ", the turn may have changed something"
	}
	home, _ := os.UserHomeDir()
	for _, file := range a.settings(c, home) {
		content, _ := os.ReadFile(file)
		if !decides && slices.ContainsFunc(a.editSettings, func(word string) bool { return strings.Contains(string(content), word) }) {
			return "with the settings in " + file + ", the turn may have changed something"
		}
	}
	return ""
}

// promptsBare is for an agent that takes a prompt with no flag, and answers it without a dialogue when it has no terminal.
func promptsBare(c Call, subcommands, otherModes command.Words) bool {
	args := c.Scan()
	return !subcommands.Has(args.Operand(0)) && !args.Has("-h --help -v --version "+otherModes)
}

// firstFlag returns the first of flags that is used, or "".
func firstFlag(args command.Arguments, flags command.Words) string {
	if at := slices.IndexFunc(args.Options, func(o command.Option) bool { return flags.Has(o.Flag) }); at >= 0 {
		return args.Options[at].Flag
	}
	return ""
}
