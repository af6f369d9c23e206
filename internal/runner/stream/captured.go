package stream

import (
	"os"
	"slices"

	"retryx/internal/runner/ps"
)

// IsCapturedTogether reports whether a script has sent both streams to one pipe or
// file of its own, as in $(... 2>&1). The script is the processes below the one
// with the ID enclosing, or the parent if there is none such.
func IsCapturedTogether(stdout, stderr *os.File, enclosing int) bool {
	if to := (&sink{file: stderr}); !to.samePlace(&sink{file: stdout}) || to.isTerminal() {
		return false
	}
	line := ps.Lineage()
	end := slices.IndexFunc(line, func(p ps.Process) bool { return p.Pid == enclosing })
	if end < 0 {
		end = min(2, len(line))
	}
	return slices.ContainsFunc(line[:end], func(p ps.Process) bool { return ps.Shares(p.Pid, stderr, 2) == ps.No })
}
