package policy

import (
	"testing"
	"time"

	"retryx/internal/classify"
)

var (
	usualLimits = Limits{MaxRetries: 2, MalformedRetries: 2, MaxRetryAfter: time.Minute, Backoff: Backoff{Delay: time.Second, Multiplier: 2, Ceiling: time.Hour}}
	overloaded  = classify.Finding{Class: classify.ServerError, Code: "HTTP.503"}
)

func TestNext(t *testing.T) {
	asking := func(wait time.Duration) classify.Finding {
		return classify.Finding{Class: classify.RateLimit, RetryAfter: wait}
	}
	with := func(change func(*Limits)) Limits {
		limits := usualLimits
		change(&limits)
		return limits
	}
	for name, test := range map[string]struct {
		turn    int
		failure Failure
		limits  Limits
		reason  Reason
		wait    time.Duration
	}{
		"backs off":             {2, Failure{Finding: overloaded}, usualLimits, "", 2 * time.Second},
		"keeps a named wait":    {1, Failure{Finding: asking(time.Minute)}, usualLimits, "", time.Minute},
		"unless it is too long": {1, Failure{Finding: asking(time.Hour)}, usualLimits, WaitTooLong, 0},
		"runs out":              {3, Failure{Finding: overloaded}, usualLimits, RetriesSpent, 0},
		"a refusal comes first": {1, Failure{Refusal: Stop{Reason: Aborted}, Hazard: "x"}, usualLimits, Aborted, 0},
		"then a hazard":         {3, Failure{Finding: overloaded, Hazard: "x", NoRerun: "y"}, usualLimits, RerunUnsafe, 0},
		"retries never nest":    {1, Failure{Finding: overloaded, Retried: "x"}, usualLimits, RetriesSpent, 0},
		"a queue waits itself":  {1, Failure{Finding: asking(time.Hour)}, with(func(l *Limits) { l.Queued = true }), Requeued, 0},
		"no wait past the end":  {1, Failure{Finding: overloaded}, with(func(l *Limits) { l.Deadline = at(1) }), PastDeadline, 0},
		"a first poll":          {1, Failure{Finding: overloaded}, with(func(l *Limits) { l.PollingSince = epoch }), "", 25 * time.Millisecond},
		"a later poll":          {1, Failure{Finding: overloaded}, with(func(l *Limits) { l.PollingSince = at(-20) }), "", time.Second},
		"the slowest poll":      {1, Failure{Finding: overloaded}, with(func(l *Limits) { l.PollingSince = at(-900) }), "", 5 * time.Second},
	} {
		next, stop := Resumed(test.turn).Next(test.failure, test.limits, epoch)
		if stop.Reason != test.reason || !stop.Stops() && next.Until(epoch) != test.wait {
			t.Errorf("%s: got %+v and a wait of %v", name, stop, next.Until(epoch))
		}
	}
}

// attemptsBeside counts the attempts of a command that always fails, while
// another's probe is under way whenever it asks and has failed in between.
func attemptsBeside(probe Request, unreachable bool) (attempts int) {
	me, other := caller("me", Share), caller("other", Share)
	me.Request, other.Request = "mine", probe
	target, now := failedTimes(Target{}, 5, classify.ServerError, epoch), epoch
	for schedule, stop := (Schedule{}), (Stop{}); !stop.Stops(); now = now.Add(schedule.Until(now)) {
		target = target.Failed(other, CallFailure{Class: classify.ServerError, Started: now, Unreachable: unreachable}, now)
		target, _ = target.admit(other, mustRun, now)
		var gate Gate
		if schedule, target, gate = schedule.Ask(target, me, usualLimits, 0, now); gate != SkipTurn {
			attempts++
			schedule, stop = schedule.Next(Failure{Finding: overloaded}, usualLimits, now)
		}
	}
	return attempts
}

func TestASkippedTurnIsOwedUnlessAProbeAnsweredForIt(t *testing.T) {
	if got := attemptsBeside("theirs", false); got != 3 {
		t.Errorf("beside another request: %d attempts", got)
	}
	if same, down := attemptsBeside("mine", false), attemptsBeside("theirs", true); same != 2 || down != 2 {
		t.Errorf("beside the same request: %d attempts; with the host unreachable: %d", same, down)
	}
}

func TestAnothersNamedWaitHoldsAtMostTheOpenPeriod(t *testing.T) {
	me, other := caller("me", Share), caller("other", Share)
	me.Request, other.Request = "mine", "theirs"
	target := failedTimes(Target{}, 4, classify.RateLimit, epoch)
	target = target.Failed(other, CallFailure{Class: classify.RateLimit, Started: epoch, RetryAfter: time.Hour}, epoch)
	if mine, theirs := target.UntilProbe(me, epoch), target.UntilProbe(other, epoch); mine != me.Rules.OpenFor || theirs != time.Hour {
		t.Errorf("it holds others for %v, and its own request for %v", mine, theirs)
	}
}
