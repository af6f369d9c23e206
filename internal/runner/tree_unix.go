//go:build unix

package runner

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// markVariable is inherited by a timed command's descendants. It has one
	// mark for each retryx above them.
	markVariable = "RETRYX_TREE"
	// killPatience is how long a process may take to die of SIGKILL.
	killPatience    = 10 * time.Second
	longestTreeLook = 100 * time.Millisecond
)

type processInfo struct {
	pid, parent, group int
	name               string
	// born orders processes by their start, and tells apart two with one pid.
	born          int64
	stopped, dead bool
}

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

func (t *tree) isMarked(env []byte) bool {
	return t.mark != "" && bytes.Contains(env, []byte(t.mark))
}

// members returns the living processes of the tree, parents before their children.
func (t *tree) members() (living []processInfo) {
	children := map[int][]processInfo{}
	all := listProcesses()
	for _, info := range all {
		children[info.parent] = append(children[info.parent], info)
		if t.known == nil && info.pid == t.root && info.parent == os.Getpid() {
			t.known = map[int]int64{t.root: info.born}
		}
	}
	if t.known == nil {
		return t.rootAlone()
	}
	seen := map[int]bool{}
	var visit func(processInfo)
	visit = func(info processInfo) {
		if seen[info.pid] {
			return
		}
		seen[info.pid], t.known[info.pid] = true, info.born
		if !info.dead {
			living = append(living, info)
		}
		for _, child := range children[info.pid] {
			visit(child)
		}
	}
	slices.SortFunc(all, olderFirst)
	for _, info := range all {
		if !seen[info.pid] && t.claims(info) {
			visit(info)
		}
	}
	return living
}

func olderFirst(a, b processInfo) int {
	return cmp.Or(cmp.Compare(a.born, b.born), cmp.Compare(a.pid, b.pid))
}

// rootAlone is all that can be known where processes cannot be listed.
func (t *tree) rootAlone() []processInfo {
	group, err := unix.Getpgid(t.root)
	if err != nil {
		return nil
	}
	return []processInfo{{pid: t.root, group: group, name: "the command"}}
}

func (t *tree) claims(info processInfo) bool {
	if born, ok := t.known[info.pid]; ok && born == info.born {
		return true
	}
	// An older process may have been handed the output, as ssh's control master is.
	return info.born >= t.known[t.root] && info.pid != os.Getpid() &&
		(t.ownGroup && info.group == t.root || t.hasTraces(info.pid))
}

func (t *tree) membersOf(group int) []processInfo {
	return slices.DeleteFunc(t.members(), func(member processInfo) bool { return member.group != group })
}

// leftovers returns what is still in the group of a command that has ended. In
// a group shared with retryx, that is only what carries the mark.
func (t *tree) leftovers() []processInfo {
	group := unix.Getpgrp()
	if t.ownGroup {
		group = t.root
	}
	t.outputs = nil
	return slices.DeleteFunc(listProcesses(), func(info processInfo) bool {
		return info.dead || info.group != group || !t.ownGroup && !t.hasTraces(info.pid)
	})
}

// terminate sends the tree SIGTERM, and SIGKILL after grace. It returns once
// the tree is gone, or says what would not die.
func (t *tree) terminate(list func() []processInfo, grace time.Duration) error {
	members := list()
	t.signal(members, unix.SIGTERM)
	t.signal(members, unix.SIGCONT)
	for began := time.Now(); len(members) > 0 && time.Since(began) < grace; members = list() {
		time.Sleep(min(nextLook(began), grace-time.Since(began)))
	}
	for began := time.Now(); len(members) > 0; members = list() {
		t.signal(members, unix.SIGKILL)
		survivor := members[0]
		if !slices.ContainsFunc(members, maySignal) {
			return fmt.Errorf("cannot stop %s (pid %d), which is still running: %w", survivor.name, survivor.pid, unix.EPERM)
		}
		if time.Since(began) > killPatience {
			return fmt.Errorf("cannot stop %s (pid %d), which is still running after SIGKILL", survivor.name, survivor.pid)
		}
		time.Sleep(nextLook(began))
	}
	return nil
}

func nextLook(began time.Time) time.Duration {
	return min(time.Millisecond+time.Since(began)/4, longestTreeLook)
}

func maySignal(member processInfo) bool { return !errors.Is(unix.Kill(member.pid, 0), unix.EPERM) }

func (t *tree) signal(members []processInfo, sig syscall.Signal) {
	// Signalling the group as one also reaches a process forked since the listing.
	if t.ownGroup {
		_ = unix.Kill(-t.root, sig)
	}
	for _, member := range members {
		if !t.ownGroup || member.group != t.root {
			_ = unix.Kill(member.pid, sig)
		}
	}
}
