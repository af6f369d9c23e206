package engine

import (
	"context"
	"time"

	"retryx/internal/policy"
	"retryx/internal/state"
)

// recorded returns the target with an attempt's failure on it.
func (inv *invocation) recorded(target policy.Target, s subject, j judgement, now time.Time) policy.Target {
	if j.Finding.UsageLimit {
		return target.Limited(StoredName(inv.redactor, s.call.LimitedModel(j.Finding)), j.Finding.RetryAfter, now)
	}
	return target.Failed(inv.callOf(s), j.asCallFailure(), now)
}

// limitedFor returns how long a usage limit that is on record still holds for a subject.
func (inv *invocation) limitedFor(ctx context.Context, s subject) (left time.Duration) {
	if s.target != "" {
		inv.Store.Update(ctx, state.Scope{Target: s.target}, func(records *state.Records, now time.Time) {
			left = records.Target.LimitedFor(inv.callOf(s).Model, now)
		})
	}
	return left
}

// afterLimit sleeps out the usage limit that the own command left to its fallbacks, now that they have failed too.
func (inv *invocation) afterLimit(ctx context.Context, own, last progress) (progress, bool) {
	wait := max(0, own.stop.ComeBack-time.Since(own.last.started.Add(own.last.Duration)))
	limits := inv.limits(own.subject.settings)
	if own.stop.Reason != policy.WaitTooLong || own.stop.ComeBack > limits.MaxRetryAfter || own.runs > limits.MaxRetries ||
		!last.leftUndone() || inv.outlasts(wait) {
		return last, false
	}
	inv.emit(Event{Kind: Retrying, Attempt: own.last.Attempt, Wait: wait, Tool: own.subject.label(), Target: own.subject.target})
	if !sleep(ctx, wait) {
		last.stop = policy.Stop{Reason: policy.Cancelled}
		return last, true
	}
	last.subject, last.runs, own.subject.yields = subject{}, own.runs, false
	return inv.retry(ctx, own.subject, last.waited(wait)), true
}
