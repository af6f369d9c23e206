package stream

import (
	"io"
	"os"
	"slices"

	"retryx/internal/runner/ps"
)

// What follows tells what the script around retryx does with its streams.

// isShared reports whether a process above retryx has file as its stdin too, and
// may go on to read it. One that only wraps retryx, as timeout does, will not.
func isShared(file *os.File) ps.Answer {
	line := ps.Lineage()
	if len(line) == 0 {
		return ps.Unknown
	}
	for _, ancestor := range line[1:] {
		if ps.Shares(ancestor.Pid, file, 0) == ps.Yes && !ps.IsWrapper(ancestor.Pid) {
			return ps.Yes
		}
	}
	if ps.MayShare(line[0].Parent, file) {
		return ps.Unknown
	}
	return ps.No
}

// IsOwnInput reports whether stdin was meant for this process, and is not the
// rest of what a "while read" loop around it is working through. That is a file
// which nobody has begun, or a pipe that is not known to be shared.
func IsOwnInput(stdin *os.File) bool {
	info, err := stdin.Stat()
	if err != nil {
		return false
	}
	if info.Mode().IsRegular() {
		offset, err := stdin.Seek(0, io.SeekCurrent)
		return err == nil && offset == 0
	}
	return isShared(stdin) != ps.Yes
}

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
