package fd

import (
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	pollPeerClosed = unix.POLLRDHUP
	ioctlUnread    = unix.TIOCINQ
)

// Pipe returns a blocking pipe. One from os.Pipe would wake Go's poller on every write.
func Pipe() (r, w *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe"), nil
}

func pollOnce(fds []unix.PollFd, timeout time.Duration) error {
	var limit *unix.Timespec
	if timeout != Forever {
		limit = new(unix.NsecToTimespec(timeout.Nanoseconds()))
	}
	_, err := unix.Ppoll(fds, limit, nil)
	return err
}

// TempFile returns a file in the temporary folder that cannot outlive retryx.
func TempFile() (*os.File, error) {
	number, err := unix.Open(os.TempDir(), unix.O_TMPFILE|unix.O_RDWR|unix.O_CLOEXEC, 0o600)
	if err != nil {
		// Not every file system has O_TMPFILE.
		return unlinkedFile()
	}
	return os.NewFile(uintptr(number), os.TempDir()), nil
}

// FreeSpace returns how many more bytes fit beside a file from TempFile.
func FreeSpace(file *os.File) int64 {
	var disk unix.Statfs_t
	free := int64(math.MaxInt64)
	if unix.Fstatfs(Of(file), &disk) == nil && disk.Blocks > 0 {
		free = int64(min(disk.Bavail, uint64(free)/uint64(disk.Bsize))) * int64(disk.Bsize) //nolint:unconvert // Its type depends on the processor.
	}
	if disk.Type == unix.TMPFS_MAGIC {
		// Such files count towards a container's memory, whatever size the mount claims.
		text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
		if memory, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			free = min(free, memory)
		}
	}
	return free
}
