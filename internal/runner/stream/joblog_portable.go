//go:build !linux || portable

package stream

import (
	"io/fs"
	"os"
	"strconv"

	"retryx/internal/runner/ps"
)

// markAsJobLog names this process, as a pipe has no name that both of its ends share.
func markAsJobLog(*os.File) string { return logPipeVariable + "=" + strconv.Itoa(os.Getpid()) }

// isJobLog reports whether stdout, a pipe or socket, is still the one that a CI
// runner gave the step. The step is the topmost process that has this stderr.
func isJobLog(stdout *os.File) bool {
	variable := jobVariable()
	if variable == "" {
		return false
	}
	if info, err := os.Stderr.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return false
	}
	var step ps.Process
	for _, p := range ps.Lineage() {
		if ps.Shares(p.Pid, os.Stderr, 2) == ps.Yes {
			step = p
		}
	}
	switch {
	case step.Parent == 0 || ps.Shares(step.Pid, stdout, 1) != ps.Yes || ps.ReadsFrom(step.Parent, stdout) == ps.No:
		return false
	case os.Getenv(logPipeVariable) == strconv.Itoa(step.Parent):
		return true
	}
	// A shell may have exported the variable itself, which does not show.
	return isStep(step, variable) && ps.HasVariable(step.Parent, variable) == ps.No && !ps.IsShell(step.Parent)
}
