package engine

import (
	"context"
	"fmt"
	"time"

	"retryx/internal/policy"
	"retryx/internal/state"
	"retryx/internal/tool"
)

const overduePause = 30 * time.Second

// recorded returns the target with an attempt's failure on it.
func (inv *invocation) recorded(target policy.Target, s subject, j *judgement, now time.Time) policy.Target {
	if j.Finding.UsageLimit {
		return target.Limited(StoredName(inv.redactor, s.call.LimitedModel(j.Finding)), j.Finding.RetryAfter, now)
	}
	return target.Failed(inv.callOf(s), j.asCallFailure(), now)
}

// usageLimit says which usage limit on record stands in a subject's way, as a clause, or is empty.
// It may be that of an agent inside its script.
func (inv *invocation) usageLimit(ctx context.Context, s subject) (clause string, left time.Duration) {
	check := func(name policy.TargetName, call tool.Call) {
		if name == "" || clause != "" {
			return
		}
		inv.Store.Update(ctx, state.Scope{Target: name}, func(records *state.Records, now time.Time) {
			if left = records.Target.LimitedFor(StoredName(inv.redactor, call.Model()), now); left > 0 {
				clause = fmt.Sprintf("%s is at a usage limit for another %v", name, left.Round(time.Second))
			}
		})
	}
	if check(s.target, *s.call); s.call.Script != "" && !s.call.InScript {
		required, _ := s.call.Turns()
		for _, turn := range required {
			check(turn.Target(), turn)
		}
	}
	return clause, left
}

// retryOwn runs the job's own command, unless it is a queued turn that a recorded limit would only turn away.
func (inv *invocation) retryOwn(ctx context.Context, s subject, p progress) progress {
	if inv.job.Queued == nil {
		return inv.retry(ctx, p.turningTo(s, 0))
	}
	p = p.turningTo(s, inv.job.Queued.Runs)
	// Another command's limit may be that of other credentials for the same host.
	if turns, _ := s.call.Turns(); len(turns) > 0 {
		if why, left := inv.usageLimit(ctx, s); why != "" {
			p.stop = policy.Stop{Reason: policy.UsageLimited, Detail: why, ComeBack: left}
			return p
		}
	}
	p = inv.retry(ctx, p)
	// The backoff does not grow while no attempt is counted, so a limit that outlasts its reset needs a pause.
	if found := p.last.Finding; p.stop.Reason == policy.UsageLimited && found.RetryAfter <= time.Millisecond && found.Code == inv.job.Queued.Last.Code {
		p.stop.ComeBack = max(p.stop.ComeBack, overduePause)
	}
	return p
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
	if last = inv.beforeWait(ctx, last); !last.leftUndone() {
		return last, true
	}
	if !sleep(ctx, wait) {
		last.stop = policy.Stop{Reason: policy.Cancelled}
		return last, true
	}
	own.subject.yields = false
	return inv.retry(ctx, last.waited(wait).turningTo(own.subject, own.runs)), true
}
