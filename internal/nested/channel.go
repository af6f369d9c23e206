// Package nested lets a step, or a retryx inside a retryx, tell the enclosing
// run what happened. The channel is a file that inner runs append to. It is
// made only when there is something to tell, and no fault of it stops a command.
package nested

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// variable holds the enclosing run's process ID, its deadline in Unix milliseconds, and the file.
const variable = "RETRYX_PARENT"

// Inbox is the enclosing run's end of the channel, for one command.
type Inbox struct{ path string }

// NewInbox names a file, and makes no system call.
func NewInbox() Inbox {
	return Inbox{filepath.Join(os.TempDir(), "retryx-inner-"+strconv.FormatUint(rand.Uint64(), 36))}
}

// Variable returns the NAME=value pair that leads inner runs here. deadline is zero for none.
func (i Inbox) Variable(deadline time.Time) string {
	return fmt.Sprintf("%s=%d %d %s", variable, os.Getpid(), max(deadline.UnixMilli(), 0), i.path)
}

// Collect returns the last report of each inner run, the latest last, and removes the file.
func (i Inbox) Collect() []Report {
	content, err := os.ReadFile(i.path)
	if err != nil {
		return nil
	}
	_ = os.Remove(i.path)
	var reports []Report
	seen := map[string]bool{}
	for _, line := range slices.Backward(bytes.Split(content, []byte("\n"))) {
		var report Report
		if json.Unmarshal(line, &report) == nil && !seen[report.ID] {
			reports, seen[report.ID] = append(reports, report), true
		}
	}
	slices.Reverse(reports)
	return reports
}

// Parent is an inner run's end of the channel. The zero value is that of a run with none around it.
type Parent struct {
	Pid  int
	path string
	// Deadline is zero for none.
	Deadline time.Time
}

// FindParent returns the enclosing run. One that has ended, as for a daemon that it started, is none.
func FindParent() Parent {
	fields := strings.SplitN(os.Getenv(variable), " ", 3)
	if len(fields) < 3 {
		return Parent{}
	}
	pid, _ := strconv.Atoi(fields[0])
	if pid <= 0 || !isRunning(pid) {
		return Parent{}
	}
	parent := Parent{Pid: pid, path: fields[2]}
	if deadline, _ := strconv.ParseInt(fields[1], 10, 64); deadline > 0 {
		parent.Deadline = time.UnixMilli(deadline)
	}
	return parent
}

// Exists reports whether there is an enclosing run.
func (p Parent) Exists() bool { return p.path != "" }

// Tell sends a report, which replaces any earlier one with its ID.
func (p Parent) Tell(report Report) {
	if !p.Exists() || !isRunning(p.Pid) {
		return
	}
	line, _ := json.Marshal(report)
	if file, err := os.OpenFile(p.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|openFlags, 0o600); err == nil {
		// The first newline ends a line that a killed writer left unfinished.
		_, _ = fmt.Fprintf(file, "\n%s\n", line)
		file.Close()
	}
}
