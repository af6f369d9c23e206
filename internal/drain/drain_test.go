package drain

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"retryx/internal/classify"
	"retryx/internal/engine"
	"retryx/internal/location"
	"retryx/internal/policy"
	"retryx/internal/state"
)

// fixture is a drainer on a real queue, whose items are names that run nothing.
type fixture struct {
	Drainer
	t       *testing.T
	started []string
}

func (f *fixture) Starting(item state.Item, _, _ int) {
	f.started = append(f.started, item.Command()[0])
}
func (*fixture) Finished(state.Item)   {}
func (*fixture) Waiting(time.Duration) {}

func newFixture(t *testing.T, run func(state.Item) (engine.Outcome, error)) *fixture {
	t.Helper()
	f := &fixture{t: t}
	location, err := location.Parse(filepath.Join(t.TempDir(), "state.json"))
	if err == nil {
		f.Queue, err = state.OpenQueue(location, func(message string) { t.Error(message) })
	}
	if err != nil {
		t.Fatal(err)
	}
	f.Jobs, f.Progress = 1, f
	f.Run = func(_ context.Context, item state.Item) (engine.Outcome, error) { return run(item) }
	return f
}

func (f *fixture) add(name string, priority int, wait time.Duration) state.Item {
	f.t.Helper()
	progress := policy.NewProgress(priority, wait, policy.LastFailure{}, time.Now())
	item, err := f.Queue.Add(f.t.Context(), state.NewItem([]string{name}, "/", nil, nil, progress))
	if err != nil {
		f.t.Fatal(err)
	}
	return item
}

func (f *fixture) expect(want Summary, exit int, started ...string) {
	f.t.Helper()
	if got, err := f.Drain(f.t.Context()); err != nil || got != want || got.ExitCode() != exit || !slices.Equal(f.started, started) {
		f.t.Errorf("started %v, and ended with %+v, exit %d and error %v", f.started, got, got.ExitCode(), err)
	}
}

func succeed(state.Item) (engine.Outcome, error) {
	return engine.Outcome{Kind: engine.OutcomeSuccess, Reason: policy.Success, Attempts: []engine.Attempt{{}}}, nil
}

func failure(again bool) (engine.Outcome, error) {
	attempts := []engine.Attempt{{ExitCode: 1, Finding: classify.Finding{Class: classify.Network}}}
	return engine.Outcome{Kind: engine.OutcomeFailure, Attempts: attempts, Again: again, ComeBack: time.Minute}, nil
}

func TestEachReadyItemRunsOnceByPriority(t *testing.T) {
	f := newFixture(t, func(item state.Item) (engine.Outcome, error) {
		if name := item.Command()[0]; name != "good" {
			return failure(name == "flaky")
		}
		return succeed(item)
	})
	f.add("flaky", 3, 0)
	f.add("later", 0, time.Hour)
	f.add("good", 1, 0)
	f.add("broken", 2, 0)
	f.expect(Summary{Succeeded: 1, Failed: 1, Remaining: 2}, 1, "good", "broken", "flaky")
}

func TestWaitSleepsUntilAnItemIsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, began := newFixture(t, func(item state.Item) (engine.Outcome, error) {
			if item.Runs < 2 {
				return failure(true)
			}
			return succeed(item)
		}), time.Now()
		f.add("flaky", 1, 0)
		f.Wait = true
		if f.expect(Summary{Succeeded: 1}, 0, "flaky", "flaky", "flaky"); time.Since(began) != 2*time.Minute {
			t.Errorf("it took %v", time.Since(began))
		}
	})
}

func TestJobsBoundsHowManyRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, began := newFixture(t, func(item state.Item) (engine.Outcome, error) {
			time.Sleep(time.Minute)
			return succeed(item)
		}), time.Now()
		names := []string{"a", "b", "c", "d"}
		for i, name := range names {
			f.add(name, i, 0)
		}
		f.Jobs = 3
		if f.expect(Summary{Succeeded: 4}, 0, names...); time.Since(began) != 2*time.Minute {
			t.Errorf("it took %v", time.Since(began))
		}
	})
}

func TestAnItemClaimedElsewhereRunsOnlyOnceItsLockIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, succeed)
		claim, err := f.Queue.Claim(t.Context(), f.add("job", 1, 0))
		if err != nil {
			t.Fatal(err)
		}
		f.expect(Summary{Remaining: 1}, engine.ExitTryLater)
		// The processes of a killed drainer take a moment to end.
		var dying sync.WaitGroup
		dying.Go(func() {
			time.Sleep(pollInterval)
			claim.Item.Lock.Close()
		})
		f.expect(Summary{Succeeded: 1}, 0, "job")
		dying.Wait()
	})
}

func TestAnErrorStopsTheDrainAndChargesNoItem(t *testing.T) {
	broken := errors.New("broken")
	f := newFixture(t, func(state.Item) (engine.Outcome, error) { return engine.Outcome{Kind: engine.OutcomeCancelled}, broken })
	f.add("first", 1, 0)
	f.add("second", 2, 0)
	summary, err := f.Drain(t.Context())
	listing, _ := f.Queue.Live(t.Context())
	if !errors.Is(err, broken) || summary != (Summary{Remaining: 2}) || len(f.started) != 1 || listing.Items[0].Runs != 0 {
		t.Errorf("started %v, and ended with %+v and error %v", f.started, summary, err)
	}
}
