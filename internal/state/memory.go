package state

import (
	"context"
	"maps"
)

// memoryStore lasts as long as the process, keeps no history and never fails.
type memoryStore struct{ all Snapshot }

func newMemoryStore() *memoryStore { return &memoryStore{newSnapshot()} }

func (m *memoryStore) Update(_ context.Context, scope Scope, change Change) error {
	m.all.update(scope, change)
	return nil
}

func (m *memoryStore) Troubled(context.Context) (bool, error) {
	return m.all.troubledUntil().After(currentTime()), nil
}

func (m *memoryStore) Snapshot(context.Context) (Snapshot, error) {
	return Snapshot{Budgets: maps.Clone(m.all.Budgets), Targets: maps.Clone(m.all.Targets)}, nil
}

func (m *memoryStore) Clear(context.Context) error {
	m.all = newSnapshot()
	return nil
}

func (m *memoryStore) History() History { return History{} }
func (m *memoryStore) Close() error     { return nil }
