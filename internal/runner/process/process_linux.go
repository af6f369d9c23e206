package process

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// dieWithParent has Linux kill the command when the thread that started it ends.
// Go ends a thread early only for a goroutine that exits while locked to it.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = unix.SIGKILL }

// lifeline has the kernel kill a process group if retryx is killed outright.
// It is a pipe whose ends are each set to send SIGKILL when the other closes.
type lifeline struct {
	ends [2]int
	tied bool
}

func (l *lifeline) tie(group int) {
	if l.tied = unix.Pipe2(l.ends[:], unix.O_CLOEXEC) == nil; !l.tied {
		return
	}
	for _, end := range l.ends {
		// The owner comes last: gVisor signals it at once if O_ASYNC is set on a file that is ready.
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(unix.SIGKILL))
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -group)
	}
}

func (l *lifeline) cut() {
	if !l.tied {
		return
	}
	for _, end := range l.ends {
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, 0)
	}
	for _, end := range l.ends {
		_ = unix.Close(end)
	}
}

// restoreDefault lets sig kill retryx, without a core dump. The Go runtime
// would answer SIGQUIT with a stack trace, and ignore SIGPIPE.
func restoreDefault(sig syscall.Signal) bool {
	const signalSetSize = 8
	var action [4]uint64
	_ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0, signalSetSize, 0, 0)
	return errno == 0
}

// ReapOrphansDuring calls run, which must end the program. As a container's first
// process, retryx meanwhile reaps the orphans that it is given.
func ReapOrphansDuring(run func()) {
	if os.Getpid() != 1 {
		run()
		return
	}
	// Orphans become children of the first thread, which is this one. Kept from
	// running anything else, it has no child whose status another caller awaits.
	runtime.LockOSThread()
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, unix.SIGCHLD)
	go run()
	for {
		if pid, err := unix.Wait4(-1, nil, unix.WNOHANG|unix.WNOTHREAD, nil); pid <= 0 && !errors.Is(err, unix.EINTR) {
			<-ended
		}
	}
}
