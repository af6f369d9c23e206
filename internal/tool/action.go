package tool

import (
	"slices"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/command"
)

// Action says what some of a program's subcommands do. The first that fits a call counts.
type Action struct {
	Kind Kind
	// Commands are patterns for the first operands, with ", " between them. "|" gives
	// a choice, "*" any ending and "**" any number of words. "" is a call with no operand.
	Commands string
	// With, if set, limits the action to calls that have one of these flags.
	With command.Words
	// What is Effect.What, for a OnceOnlyStep.
	What string
	// Answer is an exit code that is a result.
	Answer int
	// Errors begin the lines that tell of a failure behind exit 0, or behind Answer.
	Errors []string
}

// Kind says whether an action is a step, and with what effect.
type Kind int

// The kinds of action. A call that fits no action is NoStep.
const (
	NoStep Kind = iota
	HarmlessStep
	// UnsureStep talks to a server, and what a second run would do is not known.
	UnsureStep
	OnceOnlyStep
)

// action returns the action that the call fits, or the zero one.
func (c Call) action() Action {
	if len(c.own.Actions) == 0 {
		return Action{}
	}
	args := c.Scan()
	// Scan takes a long flag with one dash for a cluster.
	uses := func(flags command.Words) bool { return slices.ContainsFunc(c.Args, flags.Has) }
	if uses("-h -help --help") {
		return Action{}
	}
	for _, action := range c.own.Actions {
		if fitsAny(action.Commands, args.Operands) && (action.With == "" || args.Has(action.With) || uses(action.With)) {
			return action
		}
	}
	return Action{}
}

func (a Action) effect() Effect {
	switch a.Kind {
	case HarmlessStep:
		return Effect{Repeat: Harmless}
	case OnceOnlyStep:
		return Effect{Repeat: OnceOnly, What: a.What}
	default:
		return Effect{}
	}
}

func fitsAny(patterns string, operands []string) bool {
	if patterns == "" {
		return len(operands) == 0
	}
	for pattern := range strings.SplitSeq(patterns, ", ") {
		if fits(pattern, operands) {
			return true
		}
	}
	return false
}

func fits(pattern string, operands []string) bool {
	switch first, rest, _ := strings.Cut(pattern, " "); {
	case pattern == "":
		return true
	case first == "**":
		return fits(rest, operands) || len(operands) > 0 && fits(pattern, operands[1:])
	default:
		return len(operands) > 0 && isOneOf(first, operands[0]) && fits(rest, operands[1:])
	}
}

// harmless is the Effect of a program that is always safe to repeat.
func harmless(Call) Effect { return Effect{Repeat: Harmless} }

// begin reads the attempts of an action whose exit code misleads.
func (a Action) begin() Attempt {
	if a.Errors == nil {
		return Attempt{}
	}
	return Attempt{Read: a.read}
}

func (a Action) read(end End) Reading {
	switch {
	case end.Stopped:
		return Reading{}
	case end.ExitCode == 0:
		return Reading{Finding: firstTransient(end, paragraphs(end.text(), a.Errors))}
	case end.ExitCode == a.Answer && len(paragraphs(end.text(), a.Errors)) == 0:
		return Reading{Answer: true}
	}
	return Reading{Finding: end.Classified()}
}

// firstTransient returns the finding of the first message that tells of a transient failure.
func firstTransient(end End, messages []string) classify.Finding {
	for _, message := range messages {
		if found := end.classifyText(message, 1); isTransient(found) {
			return found
		}
	}
	return classify.Finding{}
}
