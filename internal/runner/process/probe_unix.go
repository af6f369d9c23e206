//go:build unix

package process

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"retryx/internal/runner/fd"
)

// signalProbe is an idle process in retryx's group. A signal to the group, such
// as Ctrl-C or `kill %1`, ends it, and one to retryx alone does not. Go offers
// no other way to tell the two apart, and only the second must be forwarded.
type signalProbe struct {
	pid   int
	stdin *os.File
}

// startSignalProbe returns nil if it cannot.
func startSignalProbe() *signalProbe {
	r, w, err := fd.Pipe()
	if err != nil {
		return nil
	}
	defer fd.Close(r)
	// The trap avoids a core dump, and exits with the number of SIGQUIT.
	pid, err := startHelper([]string{shell, "-c", "trap 'exit 3' QUIT; read -r _; exit 0", "retryx-signal-probe"}, []*os.File{r}, nil)
	if err != nil {
		fd.Close(w)
		return nil
	}
	return &signalProbe{pid, w}
}

// stop ends the probe, and returns the signal that it got, or 0.
func (p *signalProbe) stop() syscall.Signal {
	fd.Close(p.stdin)
	_ = unix.Kill(p.pid, unix.SIGCONT)
	status := reap(p.pid)
	if status.Signaled() {
		return status.Signal()
	}
	return syscall.Signal(status.ExitStatus())
}
