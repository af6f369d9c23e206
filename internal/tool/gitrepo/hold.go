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

// Hold takes the work tree's lock, and calls waiting if another has it. Where
// encloses says that the holder is a run around this one, it takes a further
// lock, which only the runs inside that one compete for.
func (w *WorkTree) Hold(ctx context.Context, encloses func(path string, pid int) bool, waiting func()) (Hold, error) {
	for depth := 0; ; depth++ {
		lock := flock.New(filepath.Join(w.gitDir, "retryx-rollback-"+strconv.Itoa(depth)), flock.SetPermissions(0o666))
		// Windows lets nobody read a locked file.
		owner := lock.Path() + ".pid"
		held, err := lock.TryLock()
		if err == nil && !held {
			text, _ := os.ReadFile(owner)
			if pid, _ := strconv.Atoi(string(text)); encloses(lock.Path(), pid) {
				continue
			}
			waiting()
			_, err = lock.TryLockContext(ctx, holdPoll)
		}
		if err == nil {
			// Only a run that has lost its environment needs it.
			_ = os.WriteFile(owner, []byte(strconv.Itoa(os.Getpid())), 0o666)
		}
		return Hold{lock}, err
	}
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
