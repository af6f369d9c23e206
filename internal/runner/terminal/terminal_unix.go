//go:build unix

// Package terminal holds the controlling terminal, and the pseudo-terminal that
// lets retryx read along with what a command shows on it.
package terminal

import (
	"golang.org/x/sys/unix"
)

// Controlling is the controlling terminal as it was before a command ran.
type Controlling struct {
	FD int
	// modes is nil if retryx was in the background, where they are another job's.
	modes *unix.Termios
}

// Open returns nil if there is no controlling terminal.
func Open() *Controlling {
	fd, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	t := &Controlling{FD: fd}
	if t.InForeground() {
		t.modes, _ = unix.IoctlGetTermios(fd, ioctlGetModes)
	}
	return t
}

// InForeground reports whether retryx's process group has the terminal.
func (t *Controlling) InForeground() bool { return t.ForegroundGroup() == unix.Getpgrp() }

// WasInForeground reports whether it had the terminal at Open.
func (t *Controlling) WasInForeground() bool { return t.modes != nil }

// ForegroundGroup returns the process group that has the terminal.
func (t *Controlling) ForegroundGroup() int { return foregroundGroup(t.FD) }

// foregroundGroup returns 0 if fd is not the controlling terminal.
func foregroundGroup(fd int) int {
	group, _ := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return group
}

// RestoreModes undoes what a killed command had no chance to.
func (t *Controlling) RestoreModes() {
	if t.WasInForeground() && t.InForeground() {
		_ = unix.IoctlSetTermios(t.FD, ioctlSetModes, t.modes)
	}
}

// Close may be called on nil.
func (t *Controlling) Close() {
	if t != nil {
		_ = unix.Close(t.FD)
	}
}
