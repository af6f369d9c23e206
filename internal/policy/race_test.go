package policy

import (
	"testing"
	"time"
)

func TestLostRacesHaveTheirOwnAllowance(t *testing.T) {
	t.Parallel()
	now := time.Now()
	limits := Limits{MaxRetries: 1, Backoff: Backoff{Delay: time.Minute, Multiplier: 2, Ceiling: time.Hour}}
	var s Schedule
	fail := func(f Failure) (stop Stop) {
		now = now.Add(s.Until(now))
		s, _, _ = s.Ask(Target{}, Call{}, limits, 1, now)
		s, stop = s.Next(f, limits, now)
		return stop
	}
	for race := range mostLostRaces {
		if stop := fail(Failure{LostRace: true}); stop.Stops() || s.Until(now) > time.Second {
			t.Fatalf("race %d: %v, with a wait of %v", race, stop, s.Until(now))
		}
	}
	if stop := fail(Failure{}); stop.Stops() || s.Until(now) != time.Minute {
		t.Fatalf("the first other failure: %v, with a wait of %v", stop, s.Until(now))
	}
	if stop := fail(Failure{LostRace: true}); stop.Reason != RetriesSpent {
		t.Fatalf("one race too many: %v", stop)
	}
}
