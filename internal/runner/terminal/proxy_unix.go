//go:build unix

package terminal

import (
	"os"
	"sync"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"retryx/internal/runner/fd"
)

// PtyProxy is a pseudo-terminal that a command writes to in place of the real
// one, so that it shows progress and colour while retryx reads along. The real
// one remains its stdin and its controlling terminal.
type PtyProxy struct {
	Master, Slave *os.File
	actual        *os.File
	size          unix.Winsize

	mirroring sync.Mutex
	// original is the real terminal's modes at the start, and untouched the proxy's.
	original, untouched unix.Termios
	changed, closed     bool
}

// OpenPtyProxy returns a proxy with the size and modes of the terminal actual.
func OpenPtyProxy(actual *os.File) (*PtyProxy, error) {
	modes, err := unix.IoctlGetTermios(fd.Of(actual), ioctlGetModes)
	if err != nil {
		return nil, err
	}
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	p := &PtyProxy{Master: master, Slave: slave, actual: actual, original: *modes}
	// Bytes pass unchanged, and the real terminal does its own translating.
	modes.Oflag &^= unix.OPOST
	if err := unix.IoctlSetTermios(fd.Of(slave), ioctlSetModes, modes); err != nil {
		fd.Close(master, slave)
		return nil, err
	}
	if modes, err = unix.IoctlGetTermios(fd.Of(slave), ioctlGetModes); err == nil {
		p.untouched = *modes
	}
	p.followSize()
	return p, nil
}

// Sync keeps the two terminals alike, and reports whether the size changed.
func (p *PtyProxy) Sync() (resized bool) {
	p.MirrorModes()
	p.passKeys()
	return p.followSize()
}

func (p *PtyProxy) followSize() (resized bool) {
	size, err := unix.IoctlGetWinsize(fd.Of(p.actual), unix.TIOCGWINSZ)
	if err != nil || *size == p.size {
		return false
	}
	p.size = *size
	return unix.IoctlSetWinsize(fd.Of(p.Slave), unix.TIOCSWINSZ, size) == nil
}

// MirrorModes gives the real terminal the modes that a command, such as one
// built on curses, sets through its output.
func (p *PtyProxy) MirrorModes() {
	p.mirroring.Lock()
	defer p.mirroring.Unlock()
	if p.closed {
		return
	}
	modes, err := unix.IoctlGetTermios(fd.Of(p.Slave), ioctlGetModes)
	if err != nil || *modes == p.untouched && !p.changed || !p.inForeground() {
		return
	}
	p.changed = *modes != p.untouched
	modes.Oflag |= p.original.Oflag & unix.OPOST
	// After Ctrl-Z and fg they differ again, as the shell has set its own.
	if current, err := unix.IoctlGetTermios(fd.Of(p.actual), ioctlGetModes); err == nil && *current != *modes {
		_ = unix.IoctlSetTermios(fd.Of(p.actual), ioctlSetModes, modes)
	}
}

func (p *PtyProxy) inForeground() bool { return foregroundGroup(fd.Of(p.actual)) == unix.Getpgrp() }

// passKeys serves a command, such as less, that reads the keyboard through its
// stderr. Keys are taken only while one is waiting for them.
func (p *PtyProxy) passKeys() {
	waiting := fd.Unread(p.actual)
	if waiting == 0 || !p.inForeground() || !hasBlockedReader(p.Slave.Name()) {
		return
	}
	keyboard := Open()
	if keyboard == nil {
		return
	}
	defer keyboard.Close()
	keys := make([]byte, waiting)
	if n, err := unix.Read(keyboard.FD, keys); err == nil {
		_, _ = p.Master.Write(keys[:n])
	}
}

// Close leaves Master to the stream that reads it.
func (p *PtyProxy) Close() {
	p.mirroring.Lock()
	defer p.mirroring.Unlock()
	p.closed = true
	if p.changed && p.inForeground() {
		_ = unix.IoctlSetTermios(fd.Of(p.actual), ioctlSetModes, &p.original)
	}
	fd.Close(p.Slave)
}
