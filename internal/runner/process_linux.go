package runner

import (
	"errors"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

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
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -group)
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(unix.SIGKILL))
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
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
