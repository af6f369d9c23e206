// Package runner runs the attempts of one invocation: their process trees,
// signals, terminal and streams. It knows nothing of why a command failed.
package runner

import (
	"io"
	"os"
	"time"

	"retryx/internal/config"
)

// Options hold for every attempt of a Session.
type Options struct {
	// Stdin, Stdout and Stderr are the caller's. Stdin is not used under StdinNone.
	Stdin, Stdout, Stderr *os.File
	StdinMode             config.StdinMode
	StdoutMode            config.StdoutMode
	// HoldStderr holds stderr, and stdout too unless that is StdoutLive, so that
	// only the last attempt's output is shown.
	HoldStderr bool
	// DropStdout passes stdout on to nobody but the attempt's watchers. The caller gets only what ReplaceStdout is given.
	DropStdout bool
	// Direct gives each attempt Stdin, Stdout and Stderr themselves. Nothing is
	// replayed, held, logged or captured, and IdleTimeout does not apply.
	Direct     bool
	SpoolLimit int64
	KillAfter  time.Duration
	// Deadline, if set, is when the run must end even if nobody reads its output.
	Deadline time.Time
	// Inherit, if set, is left open in every command, except on Windows. A lock
	// on it then lasts as long as any of their processes.
	Inherit *os.File
	// Signals, if set, are passed on to each command.
	Signals *Signals
	// Dir is where commands run; empty for the working directory.
	Dir string
	// LogDir, if set, keeps every attempt's output.
	LogDir string
	// Notify is given what the user should be told while a command runs.
	Notify func(message string)
}

// Attempt is one run of a command.
type Attempt struct {
	Argv []string
	// Path, if set, is the file to run, in place of looking for Argv[0].
	Path string
	// Env holds NAME=value pairs that add to, or replace, the inherited ones.
	// A bare NAME removes that variable.
	Env []string
	// Timeout and IdleTimeout are off when zero.
	Timeout, IdleTimeout time.Duration
	// Answer, if set, is given all of stdout and nothing else, even where both
	// streams go to one place.
	Answer io.Writer
	// TapStdout and TapStderr, if set, are given all output. Where both streams
	// travel as one, it goes to TapStderr.
	TapStdout, TapStderr io.Writer
	// Stdin, if set, is what a command run by RunAside reads. It must not block.
	Stdin io.Reader
	// Silent makes RunAside capture the two streams apart, and show neither.
	Silent bool
}

// Ending says how an attempt came to its end.
type Ending int

// The endings. All but Exited are retryx's own record, and hold whatever exit
// status the command then gave.
const (
	Exited Ending = iota
	TimedOut
	WentIdle
	// Interrupted means that retryx itself was cancelled, by Result.Signal.
	Interrupted
	NotFound
	NotExecutable
	// ReaderGone means that the caller closed the output.
	ReaderGone
	// Broken means that retryx could not do its part, such as writing output.
	Broken
)

// Result is what an attempt left behind.
type Result struct {
	Ending Ending
	// ExitCode is the command's own, or 128+n if signal n killed it.
	ExitCode int
	// Signal is set for Interrupted.
	Signal os.Signal
	// Err is the cause of NotFound, NotExecutable and Broken.
	Err error
	// Stdout and Stderr are as a capture.Buffer keeps them. Where both streams
	// travel as one, all of it is in Stderr.
	Stdout, Stderr []byte
	// Logs are the attempt's files in LogDir.
	Logs []string
	// Held counts the bytes of output that another attempt would drop.
	Held int64
	// NoRerun, if set, says why nothing may run on this Session's streams
	// again, as a clause: "stdout passed --spool-limit".
	NoRerun string
}
