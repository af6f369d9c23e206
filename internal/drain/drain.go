// Package drain runs the queue's items, each through the engine.
package drain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"retryx/internal/engine"
	"retryx/internal/state"
)

const (
	// pollInterval is how often a waiting drainer checks whether the queue has changed.
	pollInterval = 100 * time.Millisecond
	// reclaimInterval is how often it tries an item that another drainer holds, in case that one has died.
	reclaimInterval = time.Second
)

// Progress is told how a drain is going. Its methods may be called concurrently.
type Progress interface {
	Starting(item state.Item, place, of int)
	Finished(item state.Item)
	Waiting(wait time.Duration)
}

// Drainer runs items. Any number of them may work on one queue at once.
type Drainer struct {
	Queue *state.Queue
	Jobs  int
	// Wait goes on until no item is left.
	Wait bool
	// Run runs one item once. An error means that no more can be run.
	Run      func(ctx context.Context, item state.Item) (engine.Outcome, error)
	Progress Progress

	mu      sync.Mutex
	summary Summary
	// claimedElsewhere are the items of this round that another drainer was running.
	claimedElsewhere []state.Item
	// failure stops further items from starting.
	failure error
}

// Summary counts what a drain did, and what it left.
type Summary struct {
	Succeeded, Failed, Unreadable, Remaining int
}

// ExitCode returns the drain's exit code. An unreadable item is work that failed.
func (s Summary) ExitCode() int {
	switch {
	case s.Failed+s.Unreadable > 0:
		return 1
	case s.Remaining > 0:
		return engine.ExitTryLater
	default:
		return 0
	}
}

// Drain runs each ready item once, and under Wait again until all are finished.
func (d *Drainer) Drain(ctx context.Context) (Summary, error) {
	for first := true; ; first = false {
		changed := d.Queue.Changed()
		live := d.list(ctx)
		if len(live) == 0 || d.stopped(ctx) || !first && !d.Wait {
			return d.summary, d.failure
		}
		now := time.Now()
		ready := slices.DeleteFunc(slices.Clone(live), func(item state.Item) bool { return !item.Ready(now) })
		d.round(ctx, ready)
		switch {
		case !d.Wait:
			d.awaitClaimed(ctx)
		case len(ready) == len(d.claimedElsewhere):
			// Nothing ran, so listing again at once would find nothing new.
			d.sleep(ctx, untilNextReady(live, now), changed)
		}
	}
}

func (d *Drainer) list(ctx context.Context) []state.Item {
	listing, err := d.Queue.Live(ctx)
	d.fail(err)
	d.summary.Remaining, d.summary.Unreadable = len(listing.Items), max(d.summary.Unreadable, listing.Unreadable)
	return listing.Items
}

// round starts the items in order, Jobs at a time.
func (d *Drainer) round(ctx context.Context, ready []state.Item) {
	d.claimedElsewhere = nil
	var running sync.WaitGroup
	slots := make(chan struct{}, d.Jobs)
	for i, listed := range ready {
		if slots <- struct{}{}; d.stopped(ctx) {
			break
		}
		claim, err := d.Queue.Claim(ctx, listed)
		if claim == nil {
			d.fail(err)
			d.claimedElsewhere = append(d.claimedElsewhere, listed)
			<-slots
			continue
		}
		d.Progress.Starting(claim.Item, i+1, len(ready))
		running.Go(func() {
			d.fail(d.runClaimed(ctx, claim))
			<-slots
		})
	}
	running.Wait()
}

func (d *Drainer) runClaimed(ctx context.Context, claim *state.Claim) error {
	outcome, runErr := d.Run(ctx, claim.Item)
	result, counts := outcome.QueueResult()
	if !counts {
		return errors.Join(runErr, claim.Abandon(ctx))
	}
	item := claim.Item
	var err error
	if item.Progress, err = claim.Finish(ctx, result); err != nil {
		return err
	}
	d.Progress.Finished(item)
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case result.Ran && result.Failure.Class == "":
		d.summary.Succeeded++
	case !item.Live():
		d.summary.Failed++
	}
	return runErr
}

// awaitClaimed tries for a moment to get the items that were claimed elsewhere.
// Drainers that empty a queue together then all report it empty, and the processes
// of a drainer that was just killed have time to end.
func (d *Drainer) awaitClaimed(ctx context.Context) {
	for giveUp := time.Now().Add(reclaimInterval); len(d.claimedElsewhere) > 0 && time.Now().Before(giveUp) && !d.stopped(ctx); {
		time.Sleep(pollInterval / 10)
		d.round(ctx, slices.DeleteFunc(d.claimedElsewhere, func(item state.Item) bool { return !d.Queue.Running(item.ID) }))
	}
}

// untilNextReady returns how long it is until an item may be worth trying.
func untilNextReady(live []state.Item, now time.Time) time.Duration {
	waits := make([]time.Duration, len(live))
	for i, item := range live {
		if waits[i] = item.UntilReady(now); waits[i] == 0 {
			waits[i] = reclaimInterval
		}
	}
	return slices.Min(waits)
}

// sleep waits, but no longer than the queue stays as it was.
func (d *Drainer) sleep(ctx context.Context, wait time.Duration, changed time.Time) {
	d.Progress.Waiting(wait)
	for due := time.Now().Add(wait); time.Now().Before(due); {
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(pollInterval, time.Until(due))):
		}
		if !d.Queue.Changed().Equal(changed) {
			return
		}
	}
}

func (d *Drainer) fail(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.failure = cmp.Or(d.failure, err)
}

func (d *Drainer) stopped(ctx context.Context) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.failure != nil || ctx.Err() != nil
}
