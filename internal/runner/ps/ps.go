// Package ps reads what the system shows of other processes. Whatever it cannot
// see, it leaves out.
package ps

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
)

// Process is one row of the process table.
type Process struct {
	Pid, Parent, Group int
	Name               string
	// Born orders processes by their start, and tells apart two with one pid.
	Born          int64
	Stopped, Dead bool
}

// Answer is the answer to a question that the system may not let retryx ask.
type Answer int

// The answers, ordered so that the greater of two says whether either is Yes.
const (
	Unknown Answer = iota
	No
	Yes
)

// List returns every process, oldest first.
func List() []Process {
	all := list()
	slices.SortFunc(all, func(a, b Process) int { return cmp.Or(cmp.Compare(a.Born, b.Born), cmp.Compare(a.Pid, b.Pid)) })
	return all
}

// Lineage returns this process, its parent, and so on upwards.
func Lineage() (line []Process) {
	for p, ok := find(os.Getpid()); ok; p, ok = find(p.Parent) {
		if line = append(line, p); p.Parent == 0 {
			break
		}
	}
	return line
}

// HasVariable reports whether a process was started with the named variable.
func HasVariable(pid int, name string) Answer {
	env, err := Environ(pid)
	switch {
	case err != nil:
		return Unknown
	case bytes.Contains(append([]byte{0}, env...), []byte("\x00"+name+"=")):
		return Yes
	}
	return No
}

// IsWrapper reports whether a process was given this one's command line to run,
// and is no shell, which might do anything besides.
func IsWrapper(pid int) bool {
	own := "\x00" + strings.Join(os.Args, "\x00") + "\x00"
	return bytes.Contains(arguments(pid), []byte(own)) && !IsShell(pid)
}

// IsShell reports whether a process runs a shell.
func IsShell(pid int) bool {
	shells := []string{"sh", "bash", "dash", "ash", "zsh", "ksh", "ksh93", "mksh", "fish", "busybox", "cmd", "powershell", "pwsh"}
	return slices.Contains(shells, programName(pid))
}
