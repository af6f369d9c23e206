package process

import (
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// macOS cannot tie a process's life to another's.

func dieWithParent(*syscall.SysProcAttr) {}

type lifeline struct{}

func (lifeline) tie(int) {}
func (lifeline) cut()    {}

// restoreDefault reports whether sig will now kill retryx. The Go runtime would
// answer SIGQUIT with a stack trace, and ignore SIGPIPE.
func restoreDefault(sig syscall.Signal) bool {
	signal.Reset(sig)
	return sig != unix.SIGQUIT && sig != unix.SIGPIPE
}

// ReapOrphansDuring calls run. Only on Linux can retryx be given orphans.
func ReapOrphansDuring(run func()) { run() }
