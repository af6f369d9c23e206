package state

import (
	"context"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

// lockTimeout is how long a lock may be held with nothing being written.
const lockTimeout = 3 * time.Second

// locked runs work while holding the lock file at path. It waits in the kernel,
// which is fairer than polling. It gives up only once the watched path stops
// changing, so that many busy writers cause no timeout but a stopped one does.
func locked(ctx context.Context, path, watched string, work func() error) error {
	lock := flock.New(path, flock.SetPermissions(privateFile))
	held, err := lock.TryLock()
	if err == nil && !held {
		err = awaitLock(ctx, lock, watched)
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func awaitLock(ctx context.Context, lock *flock.Flock, watched string) error {
	acquired := make(chan error, 1)
	go func() { acquired <- lock.Lock() }()
	var err error
	for seen := modified(watched); err == nil; {
		select {
		case err := <-acquired:
			return err
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-time.After(lockTimeout):
			latest := modified(watched)
			if latest.Equal(seen) {
				err = fmt.Errorf("another process is holding %s", lock.Path())
			}
			seen = latest
		}
	}
	go func() {
		<-acquired
		_ = lock.Close()
	}()
	return err
}
