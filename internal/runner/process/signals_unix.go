//go:build unix

package process

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func raise(sig syscall.Signal) {
	// The kernel spares a container's first process the signals that it does not catch.
	if os.Getpid() != 1 && restoreDefault(sig) && unix.Kill(os.Getpid(), sig) == nil {
		// Another thread may be the one to take it.
		time.Sleep(time.Second)
	}
}
