package runner

import (
	"os"

	"retryx/internal/runner/process"
	"retryx/internal/runner/process/notify"
	"retryx/internal/runner/stream"
)

type (
	// Signals catches the signals that retryx gets, for Options.Signals.
	Signals = process.Signals
	// Interrupt is the cause of a context that a signal cancelled.
	Interrupt = process.Interrupt //nolint:errname // It names an event, not a fault.
)

// CatchSignals begins to catch signals, in the background.
func CatchSignals() *Signals { return process.CatchSignals() }

// Main runs the program, which returns its exit code or the signal to die of. It
// must be called from main, as it also serves as the runner's helper process, as
// a container's init and as a shell for Windows.
func Main(program func() (code int, signal os.Signal)) {
	if stream.ServeAsHelper(os.Args[1:]) {
		return
	}
	process.ServeAsShell(os.Args)
	if notify.IsEarly(os.Args) {
		// Signals are caught already, and must not be lost if nothing comes to be run.
		CatchSignals()
	}
	process.ReapOrphansDuring(func() {
		code, signal := program()
		if signal != nil {
			process.Die(signal)
		}
		os.Exit(code)
	})
}

// Exec replaces retryx with the program at path. On Windows it runs the program
// and exits with its code. It returns only if the program cannot start.
func Exec(path string, argv, env []string) error { return process.Exec(path, argv, env) }

// IsOwnInput reports whether stdin was meant for this process, and is not the
// rest of what a "while read" loop around it is working through.
func IsOwnInput(stdin *os.File) bool { return stream.IsOwnInput(stdin) }

// IsCapturedTogether reports whether the script around this process has sent both
// streams to one pipe or file of its own. enclosing is the retryx above that script, if any.
func IsCapturedTogether(stdout, stderr *os.File, enclosing int) bool {
	return stream.IsCapturedTogether(stdout, stderr, enclosing)
}
