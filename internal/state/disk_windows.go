package state

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// onlyPlain is not needed: a folder on Windows holds no FIFO, and links take a privilege.
const onlyPlain = 0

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
	err = windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}
