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
// So is one whose last turn prints events, since they must not pass for the answer.
func (c Call) AsLastAgent() Call {
	if c.Tool.Agent {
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
	required, handled := c.Turns()
	return slices.ContainsFunc(slices.Concat(required, handled), func(turn Call) bool { return turn.Tool.TranscriptOnStderr })
}

func (c Call) printsEvents() bool { return c.own.PrintsEvents != nil && c.own.PrintsEvents(c) }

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
		if reading.Finding.Failed() {
			accounts, _ := a.finalError(t, end)
			reading.FinalError = strings.Join(accounts, "\n")
		}
		return reading
	}
	return attempt
}

func (a *agentCLI) formatOf(c Call) agentFormat {
	switch {
	case c.Opaque() && c.lastTurn().Tool == c.Tool && c.lastTurn().printsEvents():
		// The script may print lines of its own around the events.
		return eventFormat
	case c.Opaque(), c.InScript && slices.ContainsFunc(c.Args, func(word string) bool { return strings.Contains(word, "$") }):
		return unseenFormat
	case c.printsEvents():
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
