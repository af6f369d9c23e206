package state

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// onlyPlain is not needed: a folder on Windows holds no FIFO, and links take a privilege.
const onlyPlain = 0

func openUnpolled(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0) }

// checkPrivate only checks that path exists. On Windows the queue relies on the
// access rights that it inherits from the user's profile.
func checkPrivate(path string) error {
	_, err := os.Stat(path)
	return err
}

// inheritOwner does nothing: a new file inherits its folder's access rights.
func inheritOwner(*os.File, string) {}

func ownedByAnother(string) bool { return false }

// syncFolder does nothing: Windows cannot flush a folder.
func syncFolder(string) error { return nil }

// tryLock locks file until it is closed, unless another handle has it locked.
func tryLock(file *os.File) (held bool, err error) {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	// A lock keeps readers out too, so it covers a byte that no file has.
	err = windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

// appendMode has the right to read, which a lock takes.
const appendMode = os.O_RDWR | os.O_APPEND

// awaitTurnToAppend locks file, since not every file system keeps appends apart.
// It goes on without the lock if the holder seems to be stuck.
func awaitTurnToAppend(file *os.File) {
	for began := time.Now(); time.Since(began) < lockTimeout; time.Sleep(time.Millisecond) {
		if held, err := tryLock(file); held || err != nil {
			return
		}
	}
}
