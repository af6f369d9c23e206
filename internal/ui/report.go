package ui

import (
	"io"

	"retryx/internal/classify"
	"retryx/internal/engine"
	"retryx/internal/nested"
	"retryx/internal/policy"
	"retryx/internal/state"
)

type reportJSON struct {
	Outcome  engine.OutcomeKind `json:"outcome"`
	ExitCode int                `json:"exit_code"`
	// Decision is null when no failure was charged.
	Decision   *policy.Decision  `json:"decision"`
	Key        policy.Key        `json:"key"`
	Budget     budgetJSON        `json:"budget"`
	Attempts   []attemptJSON     `json:"attempts"`
	Steps      []nested.Step     `json:"steps,omitempty"`
	Reason     policy.Reason     `json:"reason"`
	Detail     string            `json:"detail,omitempty"`
	Target     policy.TargetName `json:"target,omitempty"`
	Item       state.ItemID      `json:"queue_id,omitempty"`
	RetryAfter float64           `json:"retry_after_s,omitempty"`
	ElapsedMS  int64             `json:"elapsed_ms"`
}

type budgetJSON struct {
	Attempts int `json:"attempts"`
	Resets   int `json:"resets"`
}

type attemptJSON struct {
	Number      int              `json:"attempt"`
	ExitCode    int              `json:"exit_code"`
	Verdict     classify.Verdict `json:"verdict"`
	Class       classify.Class   `json:"class"`
	Code        classify.Code    `json:"code"`
	Evidence    string           `json:"evidence,omitempty"`
	DurationMS  int64            `json:"duration_ms"`
	DelayMS     int64            `json:"delay_ms"`
	Fallback    bool             `json:"fallback,omitempty"`
	Kept        string           `json:"kept_in,omitempty"`
	Temperature string           `json:"temperature,omitempty"`
}

// WriteReport writes what --report holds.
func WriteReport(w io.Writer, outcome *engine.Outcome) error { return writeJSON(w, newReport(outcome)) }

func newReport(o *engine.Outcome) reportJSON {
	report := reportJSON{
		Outcome: o.Kind, ExitCode: o.ExitCode, Key: o.Key, Budget: budgetJSON{o.Budget.Attempts, o.Budget.Resets},
		Attempts: make([]attemptJSON, len(o.Attempts)), Reason: o.Reason, Detail: o.Detail, Target: o.Target,
		Steps: o.Steps, Item: o.Item, RetryAfter: seconds(o.ComeBack), ElapsedMS: o.Elapsed.Milliseconds(),
	}
	if o.Budget.Decision != "" {
		report.Decision = &o.Budget.Decision
	}
	for i, attempt := range o.Attempts {
		report.Attempts[i] = newAttempt(attempt)
	}
	return report
}

func newAttempt(a engine.Attempt) attemptJSON {
	return attemptJSON{
		Number: a.Number, ExitCode: a.ExitCode, Verdict: a.Finding.Class.Verdict(), Class: a.Finding.Class, Code: a.Finding.Code,
		Evidence: a.Finding.Evidence, DurationMS: a.Duration.Milliseconds(), DelayMS: a.Delay.Milliseconds(),
		Fallback: a.Fallback, Kept: a.Kept, Temperature: a.Temperature,
	}
}
