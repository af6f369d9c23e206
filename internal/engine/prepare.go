package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// prepare does what must come before an attempt: it makes sure that the work is
// not done, clears away what a failed attempt left, and runs --on-retry. A
// passing failure of its own is returned, and uses up the turn.
func (inv *invocation) prepare(ctx context.Context, p progress) (progress, policy.Failure) {
	if len(p.attempts) == 0 {
		p = inv.resumed(p)
	} else if err := inv.Runner.EndLeftovers(); err != nil {
		p.stop = policy.Stop{Reason: policy.StreamsSpent, Detail: err.Error()}
		return p, policy.Failure{}
	}
	if p = inv.confirmed(ctx, p); p.stop.Stops() {
		return p, policy.Failure{}
	}
	if p = inv.restarted(ctx, p); p.stop.Stops() || p.runs == 0 || p.subject.settings.OnRetry == nil {
		return p, policy.Failure{}
	}
	s := p.subject.settings
	hook := inv.runAside(ctx, p.subject, "--on-retry", steps{mode: stepsOn}, runner.Attempt{
		Argv: s.OnRetry, Env: p.variables(s, p.runs+1), Timeout: inv.within(0),
	})
	switch {
	case !hook.Finding.Failed():
	case hook.stop.Reason == policy.Cancelled:
		p.stop, p.signal = hook.stop, hook.signal
	case hook.ExitCode == ExitTimeout && inv.outlasts(0):
		p.stop, p.failure.ExitCode = policy.Stop{Reason: policy.HookFailed, Detail: hook.why}, ExitTimeout
	case hook.Finding.Class.Verdict() == classify.Transient && hook.hazard == "":
		hook.Finding.Evidence = hook.why + " (" + string(hook.Finding.Code) + ")"
		return p, policy.Failure{Finding: hook.Finding}
	default:
		p.stop = policy.Stop{Reason: policy.HookFailed, Detail: hook.why}
	}
	return p, policy.Failure{}
}

func (p progress) cleanedUp() progress {
	if p.cleanUp != nil {
		p.cleanUp()
		p.cleanUp = nil
	}
	return p
}

// resumed doubts a once-only queue item whose drainer died while running it.
func (inv *invocation) resumed(p progress) progress {
	if item := inv.job.Queued; item == nil || !item.Interrupted || p.subject.settings.AssumeIdempotent {
		return p
	}
	effect := p.subject.call.EffectWithin(nil)
	if p.subject.call.MayEdit() {
		effect = tool.Effect{Repeat: tool.OnceOnly, What: "an agent's edit"}
	}
	if effect.Repeat == tool.OnceOnly {
		p.inDoubt, p.hazard = &Attempt{Number: p.runs + 1}, "its drainer died while running it, so "+mayHaveApplied(effect.What)
	}
	return p
}

// confirmed settles a doubt before a rerun. It stops if the work is done, or if a rerun would be blind.
func (inv *invocation) confirmed(ctx context.Context, p progress) progress {
	if p.awaitsDoneIf() {
		p = inv.askDoneIf(ctx, p)
	}
	if p.hazard != "" && !p.stop.Stops() {
		p.stop = policy.Stop{Reason: policy.RerunUnsafe, Detail: p.hazard}
	}
	return p
}

// confirmedAtLast asks --done-if before giving up.
func (inv *invocation) confirmedAtLast(ctx context.Context, p progress) progress {
	givesUp := p.stop.Reason.Exhausted() || slices.Contains([]policy.Reason{
		policy.NotSelected, policy.Aborted, policy.StreamsSpent, policy.Requeued, policy.BreakerOpen,
	}, p.stop.Reason)
	if !givesUp || !p.awaitsDoneIf() {
		return p
	}
	if p = inv.askDoneIf(ctx, p); p.hazard != "" && p.last.inDoubt() && !p.stop.Reason.Succeeded() && ctx.Err() == nil {
		p.stop = policy.Stop{Reason: policy.RerunUnsafe, Detail: p.hazard}
	}
	return p
}

// askDoneIf asks until there is an answer, with the command's own retries. "Not done" lifts the hazard.
func (inv *invocation) askDoneIf(ctx context.Context, p progress) progress {
	s := p.subject.settings
	for try := 1; ; try++ {
		answer := inv.runCheck(ctx, p.subject, "--done-if", steps{mode: stepsOn, once: true}, runner.Attempt{
			Argv: s.DoneIf, Env: p.variables(s, p.runs), Silent: true, Timeout: inv.withGrace(s, s.Timeout),
		})
		switch {
		case answer.stop.Reason == policy.Cancelled:
			p.stop, p.signal = answer.stop, answer.signal
			return p
		case !answer.Finding.Failed():
			p.stop = policy.Stop{Reason: policy.AlreadyDone}
			return inv.cleared(ctx, p)
		case !answer.cannotStart && answer.Finding.Class.Verdict() != classify.Transient:
			inv.emit(Event{Kind: Noted, Message: "--done-if finds the work not done: " + cmp.Or(answer.Finding.Evidence, answer.why)})
			p.hazard = ""
			return p
		}
		wait := max(s.Backoff.Wait(try, inv.Random()), answer.Finding.RetryAfter)
		if answer.cannotStart || try > s.MaxRetries || wait > max(s.MaxRetryAfter, s.Backoff.Ceiling) || inv.outlasts(wait) || !sleep(ctx, wait) {
			inv.emit(Event{Kind: Warned, Message: "--done-if gave no answer: " + cmp.Or(answer.Finding.Evidence, answer.why)})
			return p
		}
	}
}

// runFailureHook runs --on-failure.
func (inv *invocation) runFailureHook(ctx context.Context, own, last progress) {
	s := own.subject.settings
	hook := inv.runAside(ctx, own.subject, "--on-failure", steps{mode: stepsOn}, runner.Attempt{
		Argv: s.OnFailure, Timeout: inv.withGrace(s, 0),
		Env: append(last.variables(s, own.runs), "RETRYX_DECISION="+string(last.budget.Decision)),
	})
	if hook.Finding.Failed() && hook.stop.Reason != policy.Cancelled {
		inv.emit(Event{Kind: Warned, Message: hook.why})
	}
}

// withGrace is within for what still gets --kill-after past the deadline, since
// a missed deadline is what it is often there for.
func (inv *invocation) withGrace(s *config.Settings, limit time.Duration) time.Duration {
	if left := inv.within(limit); left != limit {
		return max(left, s.KillAfter)
	}
	return limit
}
