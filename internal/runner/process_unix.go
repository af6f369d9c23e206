//go:build unix

package runner

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// process is a running command.
//
// Under a terminal it stays in retryx's process group, as it must to prompt,
// and to be stopped and interrupted with the rest of the job. Otherwise it
// leads a group of its own, which only retryx signals.
type process struct {
	pid     int
	name    string
	started time.Time
	tree    tree
	// terminal is nil if there is none.
	terminal *terminal
	witness  *witness
	lifeline lifeline
	// terminatedGroup is the process group that was passed SIGTERM, if any.
	terminatedGroup int
}

func startProcess(l launch) (*process, error) {
	p := &process{name: l.argv[0], terminal: openTerminal(), started: time.Now()}
	p.tree = tree{outputs: l.outputs, ownGroup: p.terminal == nil}
	if l.timed || !p.tree.ownGroup {
		l.env = p.tree.markEnvironment(l.env)
	}
	attributes := &syscall.SysProcAttr{Setpgid: p.tree.ownGroup}
	dieWithParent(attributes)
	pid, err := spawn(l, attributes)
	if err != nil {
		p.terminal.close()
		return nil, err
	}
	p.pid, p.tree.root = pid, pid
	if p.tree.ownGroup {
		p.lifeline.tie(pid)
	}
	return p, nil
}

func (p *process) wait() (exitCode int) {
	status := reap(p.pid)
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// watchGroup begins to tell signals sent to the shared group from those sent to retryx.
func (p *process) watchGroup() {
	if !p.tree.ownGroup && p.witness == nil {
		p.witness = startWitness()
	}
}

// reachedGroup reports whether sig was sent to all of retryx's process group.
func (p *process) reachedGroup(sig syscall.Signal) bool {
	if p.witness == nil {
		return (sig == unix.SIGINT || sig == unix.SIGQUIT) && p.terminal.inForeground()
	}
	called := p.witness
	p.witness = startWitness()
	return called.testify() == sig
}

// forward sends the command a signal that retryx got, unless it got it too.
func (p *process) forward(received os.Signal) error {
	sig, _ := received.(syscall.Signal)
	group, err := unix.Getpgid(p.pid)
	if err != nil || !p.tree.ownGroup && p.reachedGroup(sig) && group == unix.Getpgrp() {
		// It has ended already, or has the signal.
		return nil
	}
	if isFatal(sig) {
		err = unix.Kill(p.pid, 0)
		p.cancelGroup(group, sig)
	} else {
		err = unix.Kill(p.pid, sig)
	}
	if errors.Is(err, unix.EPERM) {
		return fmt.Errorf("cannot pass %s to %s (pid %d), which is still running: %w", unix.SignalName(sig), p.name, p.pid, err)
	}
	return nil
}

func (p *process) cancelGroup(group int, sig syscall.Signal) {
	members := p.tree.membersOf(group)
	signalGroup(group, members, sig)
	// A stopped process would never act on it.
	if slices.ContainsFunc(members, func(member processInfo) bool { return member.stopped }) {
		signalGroup(group, members, unix.SIGCONT)
	}
	if sig == unix.SIGTERM {
		p.terminatedGroup = group
	}
}

// signalGroup signals all of a group, or only the given members if it is retryx's too.
func signalGroup(group int, members []processInfo, sig syscall.Signal) {
	if group != unix.Getpgrp() {
		_ = unix.Kill(-group, sig)
		return
	}
	for _, member := range members {
		_ = unix.Kill(member.pid, sig)
	}
}

// awaitCleanUp waits, for at most limit, for the others that were passed
// SIGTERM: a shell dies of it at once, while the programs it runs tidy up.
func (p *process) awaitCleanUp(limit time.Duration) {
	for began := time.Now(); p.terminatedGroup != 0 && time.Since(began) < limit; time.Sleep(nextLook(began)) {
		if len(p.tree.membersOf(p.terminatedGroup)) == 0 {
			return
		}
	}
}

// announceResize repeats the terminal's own signal, which may have come before
// the stand-in had the new size.
func (p *process) announceResize() {
	if group, err := unix.Getpgid(p.pid); err == nil {
		signalGroup(group, p.tree.membersOf(group), unix.SIGWINCH)
	}
}

func (p *process) terminate(grace time.Duration) error {
	return p.tree.terminate(p.tree.members, grace)
}

func (p *process) endLeftovers(grace time.Duration) error {
	// Once a group is empty its number may go to a new process, and so to a new group.
	if p.tree.ownGroup && (unix.Kill(-p.pid, 0) != nil || !errors.Is(unix.Kill(p.pid, 0), unix.ESRCH)) {
		return nil
	}
	return p.tree.terminate(p.tree.leftovers, grace)
}

// release tidies up after the command. It reports whether a fatal signal that
// the command got is on its way to retryx too.
func (p *process) release(result Result) (sharedSignal bool) {
	p.lifeline.cut()
	if p.terminal == nil {
		return false
	}
	defer p.terminal.close()
	if result.Ending != Exited || result.ExitCode > 128 {
		p.terminal.restore()
	}
	if p.witness != nil {
		return isFatal(p.witness.testify())
	}
	return result.ExitCode == 128+int(unix.SIGINT) || result.ExitCode == 128+int(unix.SIGQUIT)
}
