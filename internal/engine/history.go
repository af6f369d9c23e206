package engine

import (
	"cmp"
	"path/filepath"
	"time"

	"retryx/internal/classify"
	"retryx/internal/history"
	"retryx/internal/policy"
)

// forHistory describes a finished run. It is filed under the job's own command,
// even if a fallback ran last: that is the one that is flaky.
func (inv *invocation) forHistory(o *Outcome, own subject) history.Run {
	run := history.Run{At: time.Now(), Key: o.Key, Tool: own.call.Label(), Target: own.target, Attempts: len(o.Attempts)}
	if inv.job.Queued != nil {
		run.Attempts += inv.job.Queued.Runs
	}
	for _, attempt := range o.Attempts {
		if found := attempt.Finding; found.Failed() && found.Code != classify.CodeAnswer && found.Code != classify.CodeCancelled {
			run.Codes, run.Lost = append(run.Codes, found.Code), run.Lost+attempt.Duration+attempt.Delay
		}
		for _, log := range attempt.Logs {
			absolute, _ := filepath.Abs(log)
			run.Logs = append(run.Logs, cmp.Or(absolute, log))
		}
	}
	// A reader that left early, as head does, has had what it wanted.
	switch served := o.Reason.Succeeded() || o.Reason == policy.ReaderGone; {
	case served && run.Attempts <= 1 && (run.Codes == nil || o.Reason == policy.ReaderGone):
		run.Result = history.Clean
		return run
	case served:
		run.Result = history.Recovered
	case o.Kind == OutcomeCancelled:
		run.Result = history.Cancelled
	case inv.job.Queued != nil && o.Again:
		run.Result = history.Requeued
	default:
		run.Result = history.GaveUp
	}
	// Masking takes time, so a clean run has none of this.
	run.Tool, run.Dir, run.Hashed = own.label(), inv.redactor.Text(inv.job.Dir), own.settings.Key == ""
	run.Outcome = history.Outcome(o.Kind)
	return run
}
