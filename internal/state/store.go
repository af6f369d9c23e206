// Package state keeps what invocations share: Budgets, targets and the history
// in files or on Redis, and deferred commands in the queue folder.
package state

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"retryx/internal/location"
	"retryx/internal/policy"
)

// formatVersion is written into the state file, Redis records, queue items and the history.
const formatVersion = 1

// mostHashedKeys is how many keys that nobody named are kept.
const mostHashedKeys = 1000

// errCorrupt marks stored data that no version of retryx wrote.
var errCorrupt = errors.New("not readable")

// Scope names the records of one transaction. Either name may be empty.
type Scope struct {
	Key    policy.Key
	Target policy.TargetName
	// MustWrite makes a store that cannot be written fail even if nothing changes.
	MustWrite bool
}

// Records are the ones in a Scope. A zero record is an absent one.
type Records struct {
	Budget policy.Budget
	Target policy.Target
}

// Change edits records. It may be called several times, each with fresh
// records and the current time, and only its last call counts.
type Change func(records *Records, now time.Time)

// Snapshot is all that a store holds.
type Snapshot struct {
	Budgets map[policy.Key]policy.Budget
	Targets map[policy.TargetName]policy.Target
}

// Store is shared state. Its methods are not for concurrent use, but any number
// of Stores may use one location at once.
type Store interface {
	// Update reads, changes and writes records as one step. It writes nothing,
	// and takes no lock, if the change leaves them as they were.
	Update(ctx context.Context, scope Scope, change Change) error
	// Troubled reports whether any target is other than healthy and closed.
	Troubled(ctx context.Context) (bool, error)
	Snapshot(ctx context.Context) (Snapshot, error)
	// Clear forgets every Budget and target.
	Clear(ctx context.Context) error
	History() History
	Close() error
}

// Open returns the store at a location, without touching it. The store calls
// warn when it sets damaged data aside.
func Open(at location.Location, warn func(message string)) Store {
	switch {
	case at.Redis != nil:
		return newRedisStore(at, warn)
	case at.None:
		return newMemoryStore()
	default:
		return newFileStore(at, warn)
	}
}

// apply runs change on the records that have not expired, and reports whether it changed them.
func (r Records) apply(change Change) (Records, bool) {
	now := currentTime()
	if r.Budget.Expired(now) {
		r.Budget = policy.Budget{}
	}
	if now.After(r.Target.Expiry()) {
		r.Target = policy.Target{}
	}
	before := r
	change(&r, now)
	return r, !reflect.DeepEqual(before, r)
}

// needsWrite judges records that were read with no lock. Corrupt ones take a write, to set them aside.
func needsWrite(scope Scope, change Change, seen Records, readErr error) (bool, error) {
	switch {
	case readErr != nil && !errors.Is(readErr, errCorrupt):
		return false, readErr
	case readErr != nil, scope.MustWrite:
		return true, nil
	default:
		_, changed := seen.apply(change)
		return changed, nil
	}
}

// currentTime has no monotonic reading, so that it compares as it will once stored.
func currentTime() time.Time { return time.Now().UTC() }

func newSnapshot() Snapshot {
	return Snapshot{Budgets: map[policy.Key]policy.Budget{}, Targets: map[policy.TargetName]policy.Target{}}
}

func (s Snapshot) get(scope Scope) Records {
	return Records{Budget: s.Budgets[scope.Key], Target: s.Targets[scope.Target]}
}

func (s Snapshot) update(scope Scope, change Change) (changed bool) {
	records, changed := s.get(scope).apply(change)
	delete(s.Budgets, scope.Key)
	delete(s.Targets, scope.Target)
	if scope.Key != "" && !records.Budget.IsZero() {
		s.Budgets[scope.Key] = records.Budget
	}
	if scope.Target != "" && !records.Target.IsZero() {
		s.Targets[scope.Target] = records.Target
	}
	return changed
}

func (s Snapshot) troubledUntil() time.Time {
	var until time.Time
	for _, target := range s.Targets {
		if own := target.TroubledUntil(); own.After(until) {
			until = own
		}
	}
	return until
}

// newerError marks data that a later retryx wrote, which this one must not touch.
type newerError struct{ version int }

func (e newerError) Error() string {
	return fmt.Sprintf("written by a newer retryx (format %d, and this one knows %d)", e.version, formatVersion)
}
