package tool

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// outputRules describe what an agent prints, which is either text or JSON events.
type outputRules struct {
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
}

// beginTurn is the Begin of an agent that has outputRules.
func beginTurn(c Call, setup Setup) Attempt {
	if !c.IsTurn() {
		return Attempt{}
	}
	rules, allowed := &c.Tool.Agent.output, firstPermission(c.ownTurns())
	if c.Redirected {
		return Attempt{Read: func(end End) Reading { return Reading{Finding: rules.judgeStderr(end), Allowed: allowed} }}
	}
	var attempt Attempt
	format := formatOf(c)
	if setup.WholeFormat && c.Rewritable() {
		if args := rules.eventArgs(c); args != nil {
			attempt.Argv, format = c.WithArgs(args), eventFormat
		}
	}
	output := newAgentOutput(rules, format, setup.Answer)
	attempt.Stdout, attempt.Read = output, func(end End) Reading {
		t := output.finish()
		reading := Reading{Allowed: cmp.Or(allowed, t.edit)}
		if !end.Stopped {
			reading.Finding = rules.judge(t, end)
		}
		if reading.Finding.Failed() {
			accounts, _ := rules.finalError(t, end)
			reading.FinalError = strings.Join(accounts, "\n")
		}
		return reading
	}
	return attempt
}

func formatOf(c Call) agentFormat {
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
