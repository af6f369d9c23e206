package state

import (
	"maps"
	"slices"
	"time"

	"retryx/internal/policy"
)

const (
	// mostNamedKeys guards against a script that names a new key on every run.
	mostNamedKeys = 10_000
	// mostFailures bounds the failures that all targets keep between them.
	mostFailures = 1000
)

// prune drops what has expired, then the oldest of whatever there is too much of.
func (s Snapshot) prune(now time.Time) {
	maps.DeleteFunc(s.Budgets, func(_ policy.Key, b policy.Budget) bool { return b.Expired(now) })
	s.keepNewestKeys(mostHashedKeys, true)
	s.keepNewestKeys(mostNamedKeys, false)
	s.keepNewestFailures()
	maps.DeleteFunc(s.Targets, func(_ policy.TargetName, t policy.Target) bool { return now.After(t.Expiry()) })
}

func (s Snapshot) keepNewestKeys(most int, hashed bool) {
	var keys []dated[policy.Key]
	for key, budget := range s.Budgets {
		if budget.Hashed == hashed && !budget.Held {
			keys = append(keys, dated[policy.Key]{key, budget.FailedAt})
		}
	}
	for _, old := range surplus(keys, most) {
		delete(s.Budgets, old.name)
	}
}

func (s Snapshot) keepNewestFailures() {
	var failures []dated[policy.TargetName]
	for name, target := range s.Targets {
		for _, failure := range target.History {
			failures = append(failures, dated[policy.TargetName]{name, failure.At})
		}
	}
	for _, old := range surplus(failures, mostFailures) {
		target := s.Targets[old.name]
		if target.History = target.History[1:]; len(target.History)+len(target.Limits) > 0 {
			s.Targets[old.name] = target
		} else {
			delete(s.Targets, old.name)
		}
	}
}

type dated[Name ~string] struct {
	name Name
	at   time.Time
}

// surplus returns the oldest entries beyond most.
func surplus[Name ~string](entries []dated[Name], most int) []dated[Name] {
	if len(entries) <= most {
		return nil
	}
	slices.SortFunc(entries, func(a, b dated[Name]) int { return a.at.Compare(b.at) })
	return entries[:len(entries)-most]
}
