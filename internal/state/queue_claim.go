package state

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"retryx/internal/policy"
)

// Claim is the right to run one item. It is a lock on a file, so the kernel ends
// it once the drainer and every process that inherited Item.Lock have died.
type Claim struct {
	Item  Item
	queue *Queue
}

// Claim takes a listed item. It returns nil if the item is running, or has been
// run since it was listed.
func (q *Queue) Claim(ctx context.Context, listed Item) (claim *Claim, err error) {
	err = q.locked(ctx, func() error {
		item, found, err := q.readOrSetAside(listed.ID, liveSuffix)
		if !found || item.Runs != listed.Runs || !item.Ready(currentTime()) {
			return err
		}
		// Item locks are made and removed under the queue's lock, so no one can
		// lock a file that another is removing.
		if item.Lock, err = os.OpenFile(q.lockPath(item.ID), os.O_RDWR|os.O_CREATE, privateFile); err != nil {
			return err
		}
		held, err := tryLock(item.Lock)
		if held {
			item.Interrupted, err = markStarted(item)
		}
		if !held || err != nil {
			return errors.Join(err, item.Lock.Close())
		}
		claim = &Claim{Item: item, queue: q}
		return nil
	})
	return claim, err
}

// markStarted names the run in the item's lock file, and reports whether a
// drainer had started the same run before without recording its end.
func markStarted(item Item) (before bool, err error) {
	mark := fmt.Sprintf("%20d %20d\n", item.AddedAt.UnixNano(), item.Runs)
	found, err := io.ReadAll(item.Lock)
	if err == nil {
		_, err = item.Lock.WriteAt([]byte(mark), 0)
	}
	return string(found) == mark, err
}

// Finish records a run and ends the claim. It returns the item's progress, which
// is not stored if the item was removed meanwhile.
func (c *Claim) Finish(ctx context.Context, result policy.RunResult) (policy.Progress, error) {
	progress := c.Item.After(c.Item.Progress, result, currentTime())
	err := c.end(ctx, func() error {
		item, found, err := c.queue.readOrSetAside(c.Item.ID, liveSuffix)
		if !found {
			return err
		}
		item.Progress = item.After(c.Item.Progress, result, currentTime())
		progress = item.Progress
		return c.queue.write(item)
	})
	return progress, err
}

// Abandon ends the claim and leaves the item as it was.
func (c *Claim) Abandon(ctx context.Context) error {
	if c.Item.Interrupted {
		// The next drainer must learn of the earlier run too.
		return c.Item.Lock.Close()
	}
	return c.end(ctx, func() error { return nil })
}

// end removes the lock file, so a daemon that inherited it holds up no later run.
// If the run cannot be recorded, the file stays to show that it was started.
func (c *Claim) end(ctx context.Context, record func() error) error {
	defer c.Item.Lock.Close()
	// A run that has happened is recorded even if the drainer is being cancelled.
	return c.queue.locked(context.WithoutCancel(ctx), func() error {
		if err := record(); err != nil {
			return err
		}
		return errors.Join(c.Item.Lock.Close(), removeFile(c.Item.Lock.Name()))
	})
}

// Running reports whether a drainer has claimed the item and not yet finished
// it. One that died leaves this true until the item is next run.
func (q *Queue) Running(id ItemID) bool { return exists(q.lockPath(id)) }

func (q *Queue) lockPath(id ItemID) string { return filepath.Join(q.locks, string(id)) }
