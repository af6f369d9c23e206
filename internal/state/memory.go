package state

import (
	"context"
	"maps"
)

// Memory is a Store that lasts as long as the process and never fails.
type Memory struct{ all Snapshot }

// NewMemory returns an empty store.
func NewMemory() *Memory { return &Memory{all: newSnapshot()} }

// Update implements Store.
func (m *Memory) Update(_ context.Context, scope Scope, change Change) error {
	records, _ := m.all.get(scope).apply(change)
	m.all.put(scope, records)
	return nil
}

// Troubled implements Store.
func (m *Memory) Troubled(context.Context) (bool, error) {
	return m.all.troubledUntil().After(currentTime()), nil
}

// Snapshot implements Store.
func (m *Memory) Snapshot(context.Context) (Snapshot, error) {
	return Snapshot{Budgets: maps.Clone(m.all.Budgets), Targets: maps.Clone(m.all.Targets)}, nil
}

// Clear implements Store.
func (m *Memory) Clear(context.Context) error {
	m.all = newSnapshot()
	return nil
}

// History implements Store.
func (m *Memory) History() History { return History{} }

// Close implements Store.
func (m *Memory) Close() error { return nil }
