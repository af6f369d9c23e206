package engine

import (
	"cmp"
	"context"
	"slices"

	"retryx/internal/classify"
	"retryx/internal/policy"
)

// runWithFallbacks runs the job's own command and its fallbacks until one ends
// the matter. It returns the progress after the own command, and after the last.
func (inv *invocation) runWithFallbacks(ctx context.Context, primary subject) (own, last progress) {
	last = inv.start(primary)
	primary, promoted, why := inv.promoted(ctx, primary)
	for _, fallback := range promoted {
		if last = inv.fallBack(ctx, fallback, last, why); !inv.mayFollow(last) {
			return startOf(primary), last
		}
	}
	primary.yields = len(promoted) < len(primary.settings.Fallbacks)
	own = inv.retryOwn(ctx, primary, last)
	if last = own; !own.outOfReach() && !own.last.Finding.SpentQuota() && !own.last.signedOut {
		return own, last
	}
	// By now a provider or a fix may have named fallbacks of its own.
	for _, argv := range own.subject.settings.Fallbacks {
		tried := slices.ContainsFunc(promoted, func(s subject) bool { return slices.Equal(s.call.Argv, argv) })
		if !tried && inv.mayFollow(last) {
			last = inv.fallBack(ctx, inv.locatedIfNeeded(ctx, inv.job.fallback(argv, inv.redactor)), last, last.whyOut())
		}
	}
	if again, slept := inv.afterLimit(ctx, own, last); slept {
		return again, again
	}
	return own, last
}

// start returns the progress of a job before its first attempt.
func (inv *invocation) start(primary subject) progress {
	p := startOf(primary)
	if item := inv.job.Queued; item != nil && item.Last.Class != "" {
		// The queue keeps no output but the evidence.
		p.failure, p.log = item.Last, inv.logOf([]byte(item.Last.Evidence))
	}
	return p
}

// promoted returns the fallbacks that go first, because the primary's target is failing
// or has a usage limit, and theirs is sound.
func (inv *invocation) promoted(ctx context.Context, primary subject) (informed subject, sound []subject, why string) {
	withHealth := func(s subject) subject {
		if s = inv.locatedIfNeeded(ctx, s); s.target == "" {
			return s
		}
		return s.informed(ctx, inv.Store, inv.job.Config)
	}
	// An item whose drainer died may have done its work, which must be settled before anything else runs.
	if len(primary.settings.Fallbacks) == 0 || inv.job.Queued != nil && inv.job.Queued.Interrupted {
		return primary, nil, ""
	}
	primary = withHealth(primary)
	if why, _ = inv.usageLimit(ctx, primary); why == "" && primary.health != policy.Failing {
		return primary, nil, ""
	}
	for _, argv := range primary.settings.Fallbacks {
		fallback := withHealth(inv.job.fallback(argv, inv.redactor))
		if _, limited := inv.usageLimit(ctx, fallback); fallback.health != policy.Failing && limited == 0 {
			sound = append(sound, fallback)
		}
	}
	return primary, sound, cmp.Or(why, string(primary.target)+" is failing")
}

func (inv *invocation) fallBack(ctx context.Context, fallback subject, p progress, why string) progress {
	inv.emit(Event{Kind: FallingBack, Command: inv.command(fallback.call.Argv), Target: fallback.target, Message: why})
	return inv.retry(ctx, p.turningTo(fallback, 0))
}

// mayFollow reports whether another command may run now.
func (inv *invocation) mayFollow(p progress) bool { return p.leftUndone() && !inv.outlasts(0) }

// leftUndone reports whether the command failed in a way that leaves the work undone and the streams whole.
func (p progress) leftUndone() bool {
	final := []policy.Reason{policy.HookFailed, policy.RollbackFailed, policy.Blocked, policy.Cancelled, policy.ReaderGone, policy.OwnError, policy.StreamsSpent}
	return !p.stop.Reason.Succeeded() && !slices.Contains(final, p.stop.Reason) && p.hazard == "" && p.last.noRerun == ""
}

// outOfReach reports whether the command ended because its target cannot serve it now.
func (p progress) outOfReach() bool {
	return p.stop.Reason == policy.BreakerOpen || p.last.Finding.Class.Verdict() == classify.Transient
}

func (p progress) whyOut() string {
	if p.stop.Reason == policy.BreakerOpen {
		return "the breaker for " + string(p.subject.target) + " is open"
	}
	found := p.last.Finding
	return string(cmp.Or(p.last.failedStep, p.subject.label())) + " failed with " + string(found.Class) + " (" + string(found.Code) + "): " + found.Evidence
}
