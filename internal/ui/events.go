package ui

import (
	"io"
	"time"

	"retryx/internal/engine"
	"retryx/internal/policy"
)

type eventHead struct {
	Event engine.EventKind `json:"event"`
	Time  time.Time        `json:"time"`
	Run   policy.CallerID  `json:"run"`
}

type stepJSON struct {
	eventHead
	Attempt int               `json:"attempt,omitempty"`
	Command []string          `json:"argv,omitempty"`
	Key     policy.Key        `json:"key,omitempty"`
	Target  policy.TargetName `json:"target,omitempty"`
	DelayMS int64             `json:"delay_ms,omitempty"`
	Message string            `json:"message,omitempty"`
}

// WriteEvent writes one line of --events.
func WriteEvent(w io.Writer, event engine.Event) error {
	head := eventHead{event.Kind, time.Now().UTC(), event.Caller}
	switch event.Kind {
	case engine.Concluding, engine.GivingUp:
		return nil
	case engine.Ended:
		return writeJSON(w, struct {
			eventHead
			reportJSON
		}{head, newReport(event.Outcome)})
	case engine.AttemptEnded, engine.Retrying:
		event.Attempt.Delay = event.Wait
		return writeJSON(w, struct {
			eventHead
			attemptJSON
		}{head, newAttempt(event.Attempt)})
	default:
		return writeJSON(w, stepJSON{
			head, event.Attempt.Number, event.Command.Masked(), event.Key, event.Target, event.Wait.Milliseconds(), event.Message,
		})
	}
}
