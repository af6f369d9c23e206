package state

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"retryx/internal/history"
	"retryx/internal/location"
)

// Resilient is a store that cannot fail, since lost state must never stop a
// command. After the first error it warns once and goes on in memory, so a dead
// store costs one timeout in all. It is safe for concurrent use.
type Resilient struct {
	location location.Location
	warn     func(string)

	mu    sync.Mutex
	store Store
	lost  atomic.Bool
}

// OpenResilient returns the store at a location, without touching it.
func OpenResilient(at location.Location, warn func(message string)) *Resilient {
	return &Resilient{location: at, warn: warn, store: Open(at, warn)}
}

// Update is Store.Update.
func (r *Resilient) Update(ctx context.Context, scope Scope, change Change) {
	r.try(ctx, func(store Store) error { return store.Update(ctx, scope, change) })
}

// Troubled is Store.Troubled.
func (r *Resilient) Troubled(ctx context.Context) (troubled bool) {
	r.try(ctx, func(store Store) (err error) {
		troubled, err = store.Troubled(ctx)
		return err
	})
	return troubled
}

// Record adds a run to the history, even one that was cancelled. A failure is not
// reported: a success must stay silent where the home folder is read-only.
func (r *Resilient) Record(ctx context.Context, run history.Run) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer closeAfterCancel(ctx, r.store)()
	_ = r.store.History().Record(context.WithoutCancel(ctx), run)
}

// Lost reports whether the shared store has been given up. It may be called from a Change.
func (r *Resilient) Lost() bool { return r.lost.Load() }

// Close releases the store's connection.
func (r *Resilient) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.store.Close()
}

func (r *Resilient) try(ctx context.Context, use func(Store) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stop := closeAfterCancel(ctx, r.store)
	err := use(r.store)
	stop()
	if err == nil {
		return
	}
	if ctx.Err() != nil {
		// Being cancelled says nothing about the store, but the caller still needs an answer.
		_ = use(newMemoryStore())
		return
	}
	r.warn(fmt.Sprintf("cannot use the state at %s (%v); going on without it", r.location, err))
	_ = r.store.Close()
	r.store = newMemoryStore()
	r.lost.Store(true)
	_ = use(r.store)
}

// closeAfterCancel closes store if a call is still under way well after ctx was
// cancelled. The Redis client ignores ctx while it reads, and a URL may give it a long timeout.
func closeAfterCancel(ctx context.Context, store Store) (stop func()) {
	returned := make(chan struct{})
	unregister := context.AfterFunc(ctx, func() {
		select {
		case <-returned:
		case <-time.After(redisTimeout):
			_ = store.Close()
		}
	})
	return func() {
		unregister()
		close(returned)
	}
}
