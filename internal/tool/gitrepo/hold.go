package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

const holdPoll = 50 * time.Millisecond

// Hold keeps other runs that roll back out of a work tree. The system frees it when its process dies.
type Hold struct{ lock *flock.Flock }

// Holder is the run that has a work tree's lock. Pid may be 0, or a former holder's, for a moment.
type Holder struct {
	Lock string
	Pid  int
}

// Hold takes the work tree's lock. While another run has it, encloses is asked
// about that run, and may end the wait with an error. Inside the holder, Hold
// takes a further lock, which only the runs inside that one compete for.
func (w *WorkTree) Hold(ctx context.Context, encloses func(Holder) (bool, error)) (Hold, error) {
	for depth := 0; ctx.Err() == nil; {
		lock := flock.New(filepath.Join(w.gitDir, "retryx-rollback-"+strconv.Itoa(depth)), flock.SetPermissions(0o666))
		// Windows lets nobody read a locked file.
		pidFile := lock.Path() + ".pid"
		if held, err := lock.TryLock(); err != nil {
			return Hold{}, err
		} else if held {
			// The lock works without it.
			_ = os.WriteFile(pidFile, []byte(strconv.Itoa(os.Getpid())), 0o666)
			return Hold{lock}, nil
		}
		text, _ := os.ReadFile(pidFile)
		pid, _ := strconv.Atoi(string(text))
		switch inside, err := encloses(Holder{lock.Path(), pid}); {
		case err != nil:
			return Hold{}, err
		case inside:
			depth++
		default:
			time.Sleep(holdPoll)
		}
	}
	return Hold{}, ctx.Err()
}

// Path is the lock's file, or "" for the zero Hold.
func (h Hold) Path() string {
	if h.lock == nil {
		return ""
	}
	return h.lock.Path()
}

// Release does nothing for the zero Hold.
func (h Hold) Release() {
	if h.lock != nil {
		_ = h.lock.Close()
	}
}
