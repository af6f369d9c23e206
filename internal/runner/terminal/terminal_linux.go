package terminal

import (
	"errors"

	"golang.org/x/sys/unix"
)

const (
	ioctlGetModes = unix.TCGETS
	ioctlSetModes = unix.TCSETS
)

// hasBlockedReader reports whether a process is waiting in a read of the
// terminal at path. Such a reader holds a lock that even an empty read needs.
func hasBlockedReader(path string) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	_, err = unix.Read(fd, nil)
	return errors.Is(err, unix.EAGAIN)
}
