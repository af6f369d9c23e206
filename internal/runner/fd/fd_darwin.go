package fd

import (
	"math"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	pollPeerClosed = unix.POLLHUP
	ioctlUnread    = 0x4004667f // FIONREAD
)

// Pipe returns a blocking pipe. On one from os.Pipe, each call of Fd would undo O_NONBLOCK.
func Pipe() (r, w *os.File, err error) {
	var ends [2]int
	// No fork may come between making the pipe and marking it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(ends[:]); err != nil {
		return nil, nil, err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe"), nil
}

func pollOnce(fds []unix.PollFd, timeout time.Duration) error {
	milliseconds := -1
	if timeout != Forever {
		milliseconds = int(timeout.Milliseconds())
	}
	_, err := unix.Poll(fds, milliseconds)
	return err
}

// TempFile returns a file in the temporary folder that cannot outlive retryx.
func TempFile() (*os.File, error) { return unlinkedFile() }

// FreeSpace returns how many more bytes fit beside a file from TempFile.
func FreeSpace(file *os.File) int64 {
	var disk unix.Statfs_t
	if unix.Fstatfs(Of(file), &disk) != nil {
		return math.MaxInt64
	}
	return int64(disk.Bavail) * int64(disk.Bsize)
}
