// Package process starts a command, passes signals to it, and ends it along with
// all that it started.
package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"retryx/internal/runner/fd"
)

// Command is all that is needed to start a Process.
type Command struct {
	Argv []string
	// Path, if set, is the file to run in place of looking for Argv[0].
	Path string
	// Env holds NAME=value pairs to set, and bare NAMEs to remove.
	Env   []string
	Dir   string
	Files []fd.Binding
	// Extra, if set, is given as some free descriptor, except on Windows.
	Extra *os.File
	// Outputs are open on what the command's output streams write to.
	Outputs []*os.File
	// Timed asks for every descendant to be traceable, so that a timeout can end it.
	Timed bool
}

// StartError is a failure to start that is the command's fault and not retryx's.
type StartError struct {
	// NotFound is false for a program that exists and cannot be run.
	NotFound bool
	error
}

func (e StartError) Unwrap() error { return e.error }

func commandNotFound(name string) error {
	return StartError{true, fmt.Errorf("%s: command not found", name)}
}

// stillRunning says that retryx could not do something to a process.
func stillRunning(action, name string, pid int, cause error) error {
	var hint string
	if errors.Is(cause, fs.ErrPermission) {
		hint = " (for a command under sudo, write: sudo retryx run -- COMMAND)"
	}
	return fmt.Errorf("cannot %s %s (pid %d), which is still running: %w%s", action, name, pid, cause, hint)
}
