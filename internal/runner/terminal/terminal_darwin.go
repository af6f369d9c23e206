package terminal

import "golang.org/x/sys/unix"

const (
	ioctlGetModes = unix.TIOCGETA
	ioctlSetModes = unix.TIOCSETA
)

// hasBlockedReader cannot be told on macOS.
func hasBlockedReader(string) bool { return false }
