package engine

import (
	"context"
	"time"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/state"
)

// settleFailure records the latest attempt in the Budget and the target, and schedules
// the next or says why there is none.
func (t *turns) settleFailure(ctx context.Context, p progress) progress {
	s, j := p.subject, p.last
	failure := j.asFailure(s.settings)
	failure.Yields = s.yields
	if failure.Refusal.Reason == policy.Answered {
		return t.settleSuccess(ctx, p)
	}
	t.endLease()
	if !j.racing {
		p = p.withLast(func(a *Attempt) { a.Of = max(s.settings.MaxRetries+1, a.Number) })
	}
	before, call := t.schedule, t.inv.callOf(s)
	var wait time.Duration
	t.inv.Store.Update(ctx, t.inv.scope(s), func(records *state.Records, now time.Time) {
		t.schedule, p.stop = before.Next(failure, t.inv.limits(s.settings), now)
		wait = t.schedule.Until(now)
		target := t.inv.recorded(records.Target, s, j, now).Without(call)
		if untilProbe := target.UntilProbe(call, now); !p.stop.Stops() && call.Rules.Mode == policy.Shed && untilProbe > wait {
			// The next turn would be shed, so there is no point in waiting for it.
			p.stop = policy.Stop{Reason: policy.BreakerOpen, ComeBack: untilProbe}
		}
		if t.inv.charges() && !j.Finding.UsageLimit && (!failure.LostRace || p.stop.Stops()) {
			records.Budget, p.stop = t.inv.charged(records.Budget, p, now)
			p.budget = records.Budget
		}
		// One that sleeps out a named wait will make no probe for others to wait on.
		if !p.stop.Stops() && j.Finding.RetryAfter == 0 {
			target = target.Awaiting(call, wait, now)
		}
		if s.target != "" {
			records.Target = target
		}
	})
	if t.listed = nil; !p.stop.Stops() {
		if s.target != "" {
			t.listed = &s
		}
		t.inv.emit(Event{Kind: Retrying, Attempt: p.attempts[len(p.attempts)-1], Wait: wait, Tool: s.label(), Target: s.target})
	}
	return p
}

func (t *turns) settleSuccess(ctx context.Context, p progress) progress {
	t.endLease()
	t.listed, p.stop = nil, policy.Stop{Reason: policy.Success}
	if p.last.alreadyDone {
		p.stop.Reason = policy.AlreadyDone
	} else if p.last.isAnswer {
		p.stop.Reason = policy.Answered
		p = p.withLast(func(a *Attempt) { a.Finding = classify.Finding{} })
	}
	return t.inv.cleared(ctx, p)
}

// cleared records a success.
func (inv *invocation) cleared(ctx context.Context, p progress) progress {
	p.budget = policy.Budget{}
	inv.Store.Update(ctx, inv.scope(p.subject), func(records *state.Records, now time.Time) {
		records.Budget, records.Target = policy.Budget{}, records.Target.Succeeded(inv.callOf(p.subject), now)
	})
	return p
}

// forfeit uses up a turn whose attempt could not be prepared, for a passing reason.
func (t *turns) forfeit(s subject, setback policy.Failure) policy.Stop {
	t.endLease()
	why, now := setback.Finding.Evidence, time.Now()
	var stop policy.Stop
	switch t.schedule, stop = t.schedule.Next(setback, t.inv.limits(s.settings), now); stop.Reason {
	case "":
		t.inv.emit(Event{Kind: Noted, Message: why + "; that uses up a turn"})
	case policy.Requeued:
		stop.Detail = why
	default:
		stop = policy.Stop{Reason: policy.HookFailed, Detail: why}
	}
	return stop
}

func (inv *invocation) scope(s subject) state.Scope {
	if inv.charges() {
		return state.Scope{Key: inv.key, Target: s.target}
	}
	return state.Scope{Target: s.target}
}

// charged returns the Budget after the latest failure, and the stop that then holds.
func (inv *invocation) charged(budget policy.Budget, p progress, now time.Time) (policy.Budget, policy.Stop) {
	s, j := p.subject.settings, p.last
	goesOn := !p.stop.Stops()
	var dir string
	if s.Key == "" {
		dir = inv.redactor.Text(inv.job.Dir)
	}
	budget = budget.Charged(policy.Charge{
		Tool:       p.subject.label(),
		Code:       j.Finding.Code,
		Repairable: !j.refusal(s).Stops(),
		// Counters that no other invocation can see are no ground for proceeding.
		Stagnant:  j.Finding.Class != classify.Cancelled && s.Advisory.Match(j.Finding, j.failure) && !inv.Store.Lost(),
		Continues: goesOn && !s.SetByUser(config.BudgetAttempts),
		Hashed:    s.Key == "",
		Block:     s.Block,
		Dir:       dir,
	}, s.Budget, now)
	if budget.Decision != policy.Retry && (goesOn || p.stop.Reason == policy.PastDeadline || p.stop.Reason == policy.BreakerOpen) {
		return budget, policy.Stop{Reason: policy.BudgetSpent, ComeBack: j.Finding.RetryAfter}
	}
	return budget, p.stop
}
