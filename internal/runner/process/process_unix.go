//go:build unix

package process

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"retryx/internal/runner/ps"
	"retryx/internal/runner/terminal"
)

// Process is a running command.
//
// Under a terminal it stays in retryx's process group, as it must to prompt,
// and to be stopped and interrupted with the rest of the job. Otherwise it
// leads a group of its own, which only retryx signals.
type Process struct {
	Pid  int
	name string
	tree tree
	// terminal is nil if there is none.
	terminal *terminal.Controlling
	probe    *signalProbe
	lifeline lifeline
	// terminatedGroup is the process group that was passed SIGTERM, if any.
	terminatedGroup int
}

// Start starts a command as a shell would.
func Start(c Command) (*Process, error) {
	p := &Process{name: c.Argv[0], terminal: terminal.Open()}
	// Where processes cannot be listed, only a group lets a timeout reach them all.
	p.tree = tree{outputs: c.Outputs, ownGroup: p.terminal == nil || c.Timed && !ps.Available()}
	env := environment(c.Env, c.Dir)
	if c.Timed || !p.tree.ownGroup {
		env = p.tree.markEnvironment(env)
	}
	attributes := &syscall.SysProcAttr{Setpgid: p.tree.ownGroup}
	if p.lendsTerminal() {
		attributes.Foreground, attributes.Ctty = true, p.terminal.FD
	}
	dieWithParent(attributes)
	pid, err := spawn(c, env, attributes)
	if err != nil {
		p.releaseTerminal(true)
		return nil, err
	}
	p.Pid, p.tree.root = pid, pid
	if p.tree.ownGroup {
		p.lifeline.tie(pid)
	}
	return p, nil
}

// lendsTerminal reports whether the command is in the foreground in retryx's place.
func (p *Process) lendsTerminal() bool {
	return p.tree.ownGroup && p.terminal != nil && p.terminal.WasInForeground()
}

// Wait returns the command's exit code, or 128+n if signal n killed it.
func (p *Process) Wait() (exitCode int) {
	status := reap(p.Pid)
	if p.lendsTerminal() && status.Signal() == unix.SIGINT {
		// The Ctrl-C was meant for retryx's job too.
		_ = unix.Kill(0, unix.SIGINT)
	}
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// SharesGroup reports whether the command is in retryx's process group.
func (p *Process) SharesGroup() bool { return !p.tree.ownGroup }

// WatchGroup begins to tell signals sent to the shared group from those sent to retryx.
func (p *Process) WatchGroup() {
	if !p.tree.ownGroup && p.probe == nil {
		p.probe = startSignalProbe()
	}
}

// reachedGroup reports whether sig was sent to all of retryx's process group.
func (p *Process) reachedGroup(sig syscall.Signal) bool {
	if p.probe == nil {
		return (sig == unix.SIGINT || sig == unix.SIGQUIT) && p.terminal.InForeground()
	}
	previous := p.probe
	p.probe = startSignalProbe()
	return previous.stop() == sig
}

// Forward sends the command a signal that retryx got, unless it got it too.
func (p *Process) Forward(received os.Signal) error {
	sig, _ := received.(syscall.Signal)
	group, err := unix.Getpgid(p.Pid)
	if err != nil || !p.tree.ownGroup && p.reachedGroup(sig) && group == unix.Getpgrp() {
		// It has ended already, or has the signal.
		return nil
	}
	if !IsFatal(sig) {
		_ = unix.Kill(p.Pid, sig)
		return nil
	}
	err = unix.Kill(p.Pid, 0)
	p.cancelGroup(group, sig)
	if errors.Is(err, unix.EPERM) {
		return stillRunning("pass "+unix.SignalName(sig)+" to", p.name, p.Pid, err)
	}
	return nil
}

func (p *Process) cancelGroup(group int, sig syscall.Signal) {
	members := p.tree.membersOf(group)
	signalGroup(group, members, sig)
	// A stopped process would never act on it.
	if slices.ContainsFunc(members, func(member ps.Process) bool { return member.Stopped }) {
		signalGroup(group, members, unix.SIGCONT)
	}
	if sig == unix.SIGTERM {
		p.terminatedGroup = group
	}
}

// signalGroup signals all of a group, or only the given members if it is retryx's too.
func signalGroup(group int, members []ps.Process, sig syscall.Signal) {
	if group != unix.Getpgrp() {
		_ = unix.Kill(-group, sig)
		return
	}
	for _, member := range members {
		_ = unix.Kill(member.Pid, sig)
	}
}

// AwaitCleanUp waits, for at most limit, for the others that were passed
// SIGTERM: a shell dies of it at once, while the programs it runs tidy up.
func (p *Process) AwaitCleanUp(limit time.Duration) {
	for began := time.Now(); p.terminatedGroup != 0 && time.Since(began) < limit; time.Sleep(pollInterval(began)) {
		if len(p.tree.membersOf(p.terminatedGroup)) == 0 {
			return
		}
	}
}

// AnnounceResize repeats the terminal's own signal, which may have come before
// the pseudo-terminal had the new size.
func (p *Process) AnnounceResize() {
	if group, err := unix.Getpgid(p.Pid); err == nil {
		signalGroup(group, p.tree.membersOf(group), unix.SIGWINCH)
	}
}

// Terminate ends the command and its descendants, or says which would not end.
func (p *Process) Terminate(grace time.Duration) error {
	return p.tree.terminate(p.tree.members, grace)
}

// EndLeftovers ends what a command that has ended left in its process group.
func (p *Process) EndLeftovers(grace time.Duration) error {
	// Once a group is empty its number may go to a new process, and so to a new group.
	if p.tree.ownGroup && (!exists(-p.Pid) || exists(p.Pid)) {
		return nil
	}
	return p.tree.terminate(p.tree.leftovers, grace)
}

// Release tidies up after the command. It reports whether a fatal signal that
// the command got is on its way to retryx too.
func (p *Process) Release(exitCode int, stopped bool) (sharedSignal bool) {
	p.lifeline.cut()
	p.releaseTerminal(stopped || exitCode > 128)
	if p.probe != nil {
		return IsFatal(p.probe.stop())
	}
	return p.terminal != nil && (exitCode == 128+int(unix.SIGINT) || exitCode == 128+int(unix.SIGQUIT))
}

func (p *Process) releaseTerminal(killed bool) {
	defer p.terminal.Close()
	if p.terminal == nil || !p.terminal.WasInForeground() {
		return
	}
	if group := p.terminal.ForegroundGroup(); p.lendsTerminal() || killed && group > 0 && !exists(-group) {
		// The command has ended with the terminal. Asking for it back would stop
		// retryx with SIGTTOU, but a child asks while its signals are blocked.
		back := &syscall.SysProcAttr{Foreground: true, Pgid: unix.Getpgrp(), Ctty: p.terminal.FD}
		if pid, err := startHelper([]string{shell, "-c", ":"}, nil, back); err == nil {
			reap(pid)
		}
	}
	if killed {
		p.terminal.RestoreModes()
	}
}
