//go:build unix

package nested

import (
	"errors"
	"syscall"
)

// openFlags keep a link or a named pipe in the file's place from redirecting or blocking a report.
const openFlags = syscall.O_NOFOLLOW | syscall.O_NONBLOCK

func isRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
