package state

import (
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"retryx/internal/classify"
	"retryx/internal/location"
	"retryx/internal/policy"
	"retryx/internal/testkit"
)

func mustLocate(t *testing.T, text string) location.Location {
	t.Helper()
	at, err := location.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func mustOpen(t *testing.T, at location.Location) Store {
	t.Helper()
	store := Open(at, func(message string) { t.Errorf("unexpected warning: %s", message) })
	t.Cleanup(func() { store.Close() })
	return store
}

// onEachStore runs one test on the file and on Redis.
func onEachStore(t *testing.T, test func(t *testing.T, at location.Location)) {
	t.Helper()
	t.Run("file", func(t *testing.T) { test(t, mustLocate(t, filepath.Join(t.TempDir(), "new", "state.json"))) })
	// redis-server has no build for Windows.
	if runtime.GOOS != "windows" {
		t.Run("redis", func(t *testing.T) { test(t, mustLocate(t, testkit.StartRedis(t).URL())) })
	}
}

func fail(hashed bool) Change {
	return func(records *Records, now time.Time) {
		records.Budget = records.Budget.Charged(policy.Charge{Repairable: true, Hashed: hashed}, policy.BudgetLimits{Attempts: 1e6}, now)
		call := policy.Call{Rules: policy.BreakerRules{Mode: policy.Shed, Threshold: 1e6}}
		records.Target = records.Target.Failed(call, policy.CallFailure{Class: classify.Network, Started: now}, now)
	}
}

func update(t *testing.T, store Store, scope Scope, change Change) {
	t.Helper()
	if err := store.Update(t.Context(), scope, change); err != nil {
		t.Error(err)
	}
}

func snapshot(t *testing.T, store Store) Snapshot {
	t.Helper()
	all, err := store.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestConcurrentUpdatesAreAllCounted(t *testing.T) {
	onEachStore(t, func(t *testing.T, at location.Location) {
		var writers sync.WaitGroup
		for range 20 {
			store := mustOpen(t, at)
			writers.Go(func() {
				for range 5 {
					update(t, store, Scope{Key: "k", Target: "t"}, fail(false))
				}
			})
		}
		writers.Wait()
		if all := snapshot(t, mustOpen(t, at)); all.Budgets["k"].Attempts != 100 || all.Targets["t"].Breaker.Failures != 100 {
			t.Errorf("counted %d and %d of 100", all.Budgets["k"].Attempts, all.Targets["t"].Breaker.Failures)
		}
	})
}

func TestRecordsAreKeptApartWhateverTheirNames(t *testing.T) {
	names := []string{"a", "ab", `a"`, `{"key":"a"`, "<é>*", `a\`, "a,", strings.Repeat("long", peekRead)}
	onEachStore(t, func(t *testing.T, at location.Location) {
		store := mustOpen(t, at)
		for i, name := range names {
			for range i + 1 {
				update(t, store, Scope{Key: policy.Key(name), Target: policy.TargetName(name)}, fail(false))
			}
		}
		for i, name := range names {
			update(t, store, Scope{Key: policy.Key(name), Target: policy.TargetName(name)}, func(records *Records, _ time.Time) {
				if records.Budget.Attempts != i+1 || len(records.Target.History) != i+1 {
					t.Errorf("%q reads %+v", name, *records)
				}
			})
		}
		if err := store.Clear(t.Context()); err != nil || len(snapshot(t, store).Budgets)+len(snapshot(t, store).Targets) > 0 {
			t.Errorf("Clear left records, with error %v", err)
		}
	})
}

func TestTroubledLastsUntilTheLastTargetRecovers(t *testing.T) {
	onEachStore(t, func(t *testing.T, at location.Location) {
		store := mustOpen(t, at)
		succeed := func(records *Records, now time.Time) { records.Target = records.Target.Succeeded(policy.Call{}, now) }
		for i, step := range []struct {
			target policy.TargetName
			change Change
			want   bool
		}{{"a", succeed, false}, {"a", fail(false), true}, {"b", fail(false), true}, {"a", succeed, true}, {"b", succeed, false}} {
			update(t, store, Scope{Target: step.target}, step.change)
			if got, err := store.Troubled(t.Context()); got != step.want || err != nil {
				t.Errorf("step %d: troubled is %v, error %v", i, got, err)
			}
		}
	})
}

func TestAnExpiredKeyStartsAfresh(t *testing.T) {
	onEachStore(t, func(t *testing.T, at location.Location) {
		store, scope := mustOpen(t, at), Scope{Key: "k"}
		update(t, store, scope, func(records *Records, now time.Time) { fail(true)(records, now.Add(-25*time.Hour)) })
		update(t, store, scope, fail(true))
		if got := snapshot(t, store).Budgets["k"].Attempts; got != 1 {
			t.Errorf("attempts is %d", got)
		}
	})
}
