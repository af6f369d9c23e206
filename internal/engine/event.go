package engine

import (
	"time"

	"retryx/internal/policy"
	"retryx/internal/redact"
)

// EventKind is the value of "event" in --events.
type EventKind string

// The events.
const (
	Started        EventKind = "start"
	AttemptStarted EventKind = "attempt_start"
	AttemptEnded   EventKind = "attempt_end"
	Retrying       EventKind = "retry"
	Skipped        EventKind = "skip"
	Woken          EventKind = "wake"
	Probing        EventKind = "probe"
	FallingBack    EventKind = "fallback"
	Noted          EventKind = "note"
	Warned         EventKind = "warning"
	Ended          EventKind = "end"
	// Concluding comes before the held output is delivered, and GivingUp before
	// --on-failure, so that the report can be written. Neither is in --events.
	Concluding EventKind = "concluding"
	GivingUp   EventKind = "giving_up"
)

// Event is one step of a run. Only the fields that fit its Kind are set.
type Event struct {
	Kind EventKind
	// Caller tells apart invocations that write to one place.
	Caller  policy.CallerID
	Command Command
	Key     policy.Key
	Tool    policy.Tool
	Target  policy.TargetName
	Attempt Attempt
	// Wait is the time until the next turn.
	Wait    time.Duration
	Message string
	Outcome *Outcome
}

// Command is a command line that can only be read with its secrets masked. It
// is masked when read, so a quiet success never pays for that.
type Command struct {
	argv     []string
	redactor *redact.Redactor
}

// Masked returns the arguments, or nil if there is no command.
func (c Command) Masked() []string {
	if c.argv == nil {
		return nil
	}
	return c.redactor.Args(c.argv)
}

func (inv *invocation) command(argv []string) Command { return Command{argv, inv.redactor} }

func (inv *invocation) emit(event Event) {
	event.Caller = inv.id
	if event.Message != "" {
		event.Message = inv.redactor.Text(event.Message)
	}
	inv.Emit(event)
}
