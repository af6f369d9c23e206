//go:build unix

package process

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"retryx/internal/runner/ps"
)

const (
	// markVariable is inherited by a command's descendants. It has one mark for
	// each retryx above them.
	markVariable = "RETRYX_TREE"
	// killTimeout is how long a process may take to die of SIGKILL.
	killTimeout         = 10 * time.Second
	longestPollInterval = 100 * time.Millisecond
)

// tree is a command and all that it started. Parentage alone loses a process
// whose parent has ended, so those are known by their process group, by a mark
// in their environment, or by where they write.
type tree struct {
	root     int
	ownGroup bool
	mark     string
	outputs  []*os.File
	// known holds when each member seen so far was born.
	known map[int]int64
}

func (t *tree) markEnvironment(env []string) []string {
	t.mark = fmt.Sprintf("%016x", rand.Uint64())
	outer, _ := lookupVariable(env, markVariable)
	return change(env, markVariable+"="+outer+t.mark)
}

func (t *tree) isMarked(pid int) bool {
	if t.mark == "" {
		return false
	}
	env, _ := ps.Environ(pid)
	return bytes.Contains(env, []byte(t.mark))
}

func (t *tree) writesToOutput(pid int) bool {
	return slices.ContainsFunc(t.outputs, func(output *os.File) bool { return ps.Shares(pid, output, 1, 2) == ps.Yes })
}

// members returns the living processes of the tree, parents before their children.
func (t *tree) members() (living []ps.Process) {
	children := map[int][]ps.Process{}
	all := ps.List()
	for _, p := range all {
		children[p.Parent] = append(children[p.Parent], p)
		if t.known == nil && p.Pid == t.root && p.Parent == os.Getpid() {
			t.known = map[int]int64{t.root: p.Born}
		}
	}
	if t.known == nil {
		return t.unlisted()
	}
	seen := map[int]bool{}
	var visit func(ps.Process)
	visit = func(p ps.Process) {
		if seen[p.Pid] {
			return
		}
		seen[p.Pid], t.known[p.Pid] = true, p.Born
		if !p.Dead {
			living = append(living, p)
		}
		for _, child := range children[p.Pid] {
			visit(child)
		}
	}
	for _, p := range all {
		if !seen[p.Pid] && t.includes(p) {
			visit(p)
		}
	}
	return living
}

// unlisted is all that can be known without the process table: whether the
// command, or anything in a group of its own, is still there. As with kill(2),
// a negative pid stands for a group.
func (t *tree) unlisted() []ps.Process {
	if group, err := unix.Getpgid(t.root); err == nil {
		return []ps.Process{{Pid: t.root, Group: group, Name: "the command"}}
	}
	if t.ownGroup && exists(-t.root) {
		return []ps.Process{{Pid: -t.root, Group: t.root, Name: "the command's process group"}}
	}
	return nil
}

func (t *tree) includes(p ps.Process) bool {
	if born, ok := t.known[p.Pid]; ok && born == p.Born {
		return true
	}
	// An older process may have been handed the output, as ssh's control master is.
	return p.Born >= t.known[t.root] && p.Pid != os.Getpid() &&
		(t.ownGroup && p.Group == t.root || t.writesToOutput(p.Pid) || t.isMarked(p.Pid))
}

func (t *tree) membersOf(group int) []ps.Process {
	return slices.DeleteFunc(t.members(), func(member ps.Process) bool { return member.Group != group })
}

// leftovers returns what is still in the group of a command that has ended. In
// a group shared with retryx, that is only what carries the mark.
func (t *tree) leftovers() []ps.Process {
	if t.ownGroup && !ps.Available() {
		return t.unlisted()
	}
	return slices.DeleteFunc(ps.List(), func(p ps.Process) bool {
		if t.ownGroup {
			return p.Dead || p.Group != t.root
		}
		return p.Dead || p.Group != unix.Getpgrp() || !t.isMarked(p.Pid)
	})
}

// terminate sends what list returns SIGTERM, and SIGKILL after grace. It returns
// once they are gone, or says what would not die.
func (t *tree) terminate(list func() []ps.Process, grace time.Duration) error {
	members := list()
	t.signal(members, unix.SIGTERM)
	t.signal(members, unix.SIGCONT)
	for began := time.Now(); len(members) > 0 && time.Since(began) < grace; members = list() {
		time.Sleep(min(pollInterval(began), grace-time.Since(began)))
	}
	for began := time.Now(); len(members) > 0; members = list() {
		t.signal(members, unix.SIGKILL)
		switch survivor := members[0]; {
		case !slices.ContainsFunc(members, maySignal):
			return stillRunning("stop", survivor.Name, survivor.Pid, unix.EPERM)
		case survivor.Pid < 0:
			// Zombies that nobody reaps would keep the group there for ever.
			return nil
		case time.Since(began) > killTimeout:
			return stillRunning("stop", survivor.Name, survivor.Pid, errors.New("SIGKILL had no effect"))
		}
		time.Sleep(pollInterval(began))
	}
	return nil
}

func pollInterval(began time.Time) time.Duration {
	return min(time.Millisecond+time.Since(began)/4, longestPollInterval)
}

func exists(pid int) bool { return !errors.Is(unix.Kill(pid, 0), unix.ESRCH) }

func maySignal(member ps.Process) bool { return !errors.Is(unix.Kill(member.Pid, 0), unix.EPERM) }

func (t *tree) signal(members []ps.Process, sig syscall.Signal) {
	// Signalling the group as one also reaches a process forked since the listing.
	if t.ownGroup {
		_ = unix.Kill(-t.root, sig)
	}
	for _, member := range members {
		if !t.ownGroup || member.Group != t.root {
			_ = unix.Kill(member.Pid, sig)
		}
	}
}
