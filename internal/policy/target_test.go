package policy

import (
	"testing"
	"time"

	"retryx/internal/classify"
)

func caller(id CallerID, mode BreakerMode) Call {
	return Call{ID: id, Tool: "git push", Rules: BreakerRules{Mode: mode, Threshold: 5, OpenFor: 30 * time.Second, Delay: time.Second}}
}

func at(seconds float64) time.Time { return epoch.Add(time.Duration(seconds * float64(time.Second))) }

func failedTimes(target Target, n int, class classify.Class, now time.Time) Target {
	for range n {
		target = target.Failed(caller("earlier", Shed), CallFailure{Class: class, Started: now}, now)
	}
	return target
}

func expectGate(t *testing.T, target Target, call Call, now time.Time, want Gate) Target {
	t.Helper()
	target, got := target.admit(call, regular, now)
	if got != want {
		t.Fatalf("%s at %v gets gate %d, want %d", call.ID, now.Sub(epoch), got, want)
	}
	return target
}

func TestShedOpensThenAdmitsOneProbe(t *testing.T) {
	a, b := caller("a", Shed), caller("b", Shed)
	target := expectGate(t, failedTimes(Target{}, 4, classify.Network, epoch), a, epoch, Pass)
	target = expectGate(t, failedTimes(target, 1, classify.ServerError, epoch), a, at(29), Refuse)
	target = expectGate(t, target, a, at(31), ProbeTarget)
	expectGate(t, target, b, at(32), Refuse)
	if state := target.Breaker.State(at(32)); state != HalfOpen {
		t.Errorf("during the probe it is %s", state)
	}
	reopened := target.Failed(a, CallFailure{Class: classify.Unknown, Started: at(31)}, at(33))
	expectGate(t, reopened, b, at(62), Refuse)
	expectGate(t, reopened, b, at(64), ProbeTarget)
	// The target answered, so a fault of the command's own leaves the next probe due.
	expectGate(t, target.Failed(a, CallFailure{Class: classify.Auth, Started: at(31)}, at(33)), b, at(33), ProbeTarget)
	expectGate(t, target.Succeeded(a, at(33)), b, at(33), Pass)
}

func TestADeadProberFreesItsSlotAndALivingOneKeepsIt(t *testing.T) {
	a, b := caller("a", Shed), caller("b", Shed)
	target := expectGate(t, failedTimes(Target{}, 5, classify.Network, epoch), a, at(40), ProbeTarget)
	expectGate(t, target, b, at(49), ProbeTarget)
	expectGate(t, target.Renewed(a, at(46)), b, at(49), Refuse)
}

func TestAClockJumpHoldsNothingOpen(t *testing.T) {
	target := failedTimes(Target{}, 5, classify.Network, epoch)
	for _, now := range []time.Time{at(-60), at(-1e6), at(1e6)} {
		expectGate(t, target, caller("a", Shed), now, Pass)
		if health := target.Health(now); health != Healthy {
			t.Errorf("at %v it is %s", now, health)
		}
	}
}

func TestTimeoutsStopOneToolOnly(t *testing.T) {
	target := failedTimes(Target{}, 5, classify.Timeout, epoch)
	sibling := caller("b", Shed)
	sibling.Tool = "git fetch"
	target = expectGate(t, target, sibling, at(1), Pass).Succeeded(sibling, at(1))
	expectGate(t, target, caller("a", Shed), at(2), Refuse)
	expectGate(t, target, caller("a", Shed), at(31), ProbeByCommand)
}

func TestShareSpacesProbesByTheOutagesAge(t *testing.T) {
	for _, test := range []struct{ age, spacing float64 }{{3, 2.1}, {90, 5}, {270, 11}} {
		target := failedTimes(failedTimes(Target{}, 5, classify.Network, epoch), 1, classify.Network, at(test.age))
		target = target.Awaiting(caller("other", Share), time.Hour, at(test.age))
		expectGate(t, target, caller("a", Share), at(test.age+test.spacing-0.1), SkipTurn)
		expectGate(t, target, caller("a", Share), at(test.age+test.spacing+0.1), ProbeTarget)
	}
}

func TestNoProbeComesBeforeANamedWait(t *testing.T) {
	other := caller("other", Share)
	target := failedTimes(Target{}, 4, classify.RateLimit, epoch)
	target = target.Failed(other, CallFailure{Class: classify.RateLimit, Started: epoch, RetryAfter: 90 * time.Second}, epoch)
	target = target.Awaiting(other, 90*time.Second, epoch)
	expectGate(t, target, caller("a", Share), at(89), SkipTurn)
	expectGate(t, target, caller("a", Shed), at(89), Refuse)
	expectGate(t, target, caller("a", Shed), at(91), ProbeTarget)
}

func TestFailuresFromBeforeARecoveryDoNotReopen(t *testing.T) {
	target := failedTimes(Target{}, 5, classify.Network, epoch).Succeeded(caller("a", Shed), at(10))
	for range 10 {
		target = target.Failed(caller("slow", Shed), CallFailure{Class: classify.Network, Started: at(5)}, at(11))
	}
	expectGate(t, target, caller("a", Shed), at(11), Pass)
}

func TestHealthCountsRecentUnrecoveredTransientFailures(t *testing.T) {
	for failures, want := range map[int]Health{0: Healthy, 1: Degraded, 3: Degraded, 4: Failing, 500: Failing} {
		target := failedTimes(failedTimes(Target{}, 9, classify.Auth, epoch), failures, classify.Contention, epoch)
		if got := target.Health(at(299)); got != want || target.Health(at(301)) != Healthy || len(target.History) > historyPerTarget {
			t.Errorf("%d failures: %s, and later %s", failures, got, target.Health(at(301)))
		}
	}
	recovered := failedTimes(Target{}, 4, classify.Network, epoch).Succeeded(caller("a", Share), at(42))
	if recovered.Health(at(42)) != Healthy || recovered.Recoveries[0].Took() != 42*time.Second || !recovered.TroubledUntil().IsZero() {
		t.Errorf("after a success: %+v", recovered)
	}
}

func TestAdaptationFollowsMostFailures(t *testing.T) {
	for _, test := range []struct {
		limits, timeouts int
		age              float64
		want             Adaptation
	}{{3, 0, 0, ""}, {3, 1, 0, LongerDelay}, {2, 2, 0, ""}, {1, 3, 590, FewerRetries}, {0, 9, 610, ""}} {
		target := failedTimes(failedTimes(Target{}, test.limits, classify.RateLimit, epoch), test.timeouts, classify.Timeout, epoch)
		if got := target.Adaptation(at(test.age)); got != test.want {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}
