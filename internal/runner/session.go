package runner

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"

	"retryx/internal/config"
	"retryx/internal/runner/fd"
	"retryx/internal/runner/process"
	"retryx/internal/runner/stream"
)

// Session runs commands, one at a time, on one caller's streams.
type Session struct {
	options Options
	streams *stream.Streams
	readers *readerWait
	// last is the last attempt's process, until its leftovers are ended.
	last      *process.Process
	noRerun   string
	notifying sync.Mutex
}

// Open starts a Session. It makes no system call.
func Open(options Options) *Session {
	s := &Session{options: options, readers: newReaderWait(options.Deadline)}
	streams := stream.Config{
		Stdout: options.Stdout, Stderr: options.Stderr,
		InheritStdin: options.StdinMode == config.StdinInherit,
		LiveStdout:   options.StdoutMode == config.StdoutLive,
		DropStdout:   options.DropStdout,
		HoldStdout:   options.DropStdout || options.StdoutMode == config.StdoutHold || options.HoldStderr && options.StdoutMode != config.StdoutLive,
		HoldStderr:   options.HoldStderr,
		SpoolLimit:   options.SpoolLimit, Dir: options.Dir, LogDir: options.LogDir, Notify: s.notify,
	}
	if options.StdinMode != config.StdinNone {
		streams.Stdin = options.Stdin
	}
	s.streams = stream.Open(streams)
	return s
}

// Run runs one attempt to its end. It drops the output held from the attempt
// before, and gives the command its input from the start.
func (s *Session) Run(ctx context.Context, attempt Attempt) Result {
	s.readers.renew(ctx)
	wire := s.streams.WireAttempt
	if s.options.Direct {
		wire, attempt.IdleTimeout = s.streams.WireDirect, 0
	}
	e := &execution{session: s, attempt: attempt}
	e.execute(ctx, wire)
	s.last = e.process
	if e.wires != nil && !s.options.Direct {
		var reason string
		e.result.Held, reason = s.streams.Keep(e.wires, attempt.Argv)
		s.noRerun = cmp.Or(s.noRerun, reason)
	}
	s.noRerun = cmp.Or(s.noRerun, e.result.NoRerun)
	e.result.NoRerun = s.noRerun
	return e.result
}

// RunAside runs a hook or a probe. It reads only Attempt.Stdin and writes only to
// Stderr, so the attempts' input and held output stay as they are.
func (s *Session) RunAside(ctx context.Context, attempt Attempt) Result {
	e := &execution{session: s, attempt: attempt, aside: true}
	e.execute(ctx, s.streams.WireAside)
	return e.result
}

// EndLeftovers ends what the last attempt left running in its process group.
// Daemons that detached stay. The error names a process that would not end.
func (s *Session) EndLeftovers() error {
	last := s.last
	if s.last = nil; last == nil {
		return nil
	}
	return last.EndLeftovers(s.options.KillAfter)
}

// HeldStdout returns the last attempt's stdout, valid until the next Run or
// Flush. It returns nil if stdout was not held, or has been written already.
func (s *Session) HeldStdout() io.Reader { return s.streams.HeldStdout() }

// ReplaceStdout has Flush write r, which may read from HeldStdout, in place of
// the last attempt's held stdout.
func (s *Session) ReplaceStdout(r io.Reader) { s.streams.ReplaceStdout(r) }

// Flush writes the last attempt's held output and consumes the input that it
// read. It ends as Exited, ReaderGone or Broken. If the reader does not keep up,
// it ends as Interrupted once retryx is cancelled, and as TimedOut past a limit.
func (s *Session) Flush() (Ending, error) {
	deliver, inputErr := s.streams.Commit()
	var err error
	if abandoned := s.readers.await(context.Background(), func() { err = deliver() }); abandoned != nil {
		return endingOf(abandoned), abandoned
	}
	switch err = cmp.Or(inputErr, err); {
	case err == nil:
		return Exited, nil
	case inputErr == nil && fd.IsReaderGone(err):
		return ReaderGone, nil
	}
	return Broken, err
}

// Close frees what the Session holds. Output that was not flushed is dropped.
func (s *Session) Close() { s.streams.Close() }

// MidLine reports whether a command has left Stderr in the middle of a line.
// It says so once, as the caller is then expected to end that line.
func (s *Session) MidLine() bool { return s.streams.MidLine() }

// Messages returns Stderr for retryx's own lines. A write to it gives up, like a
// command's output, when a reader that has stopped would make the run outlast a limit.
func (s *Session) Messages() io.Writer {
	return &messageWriter{file: s.options.Stderr, readers: s.readers}
}

// SaveInput writes all of stdin, from where it stood at the start, for a rerun
// by another process. It fails unless it is sure to have the whole input and
// that is at most limit bytes. It consumes nothing, where the system allows.
func (s *Session) SaveInput(w io.Writer, limit int64) (given bool, err error) {
	return s.streams.SaveInput(w, limit)
}

func (s *Session) notify(message string) {
	if s.options.Notify == nil {
		return
	}
	s.notifying.Lock()
	defer s.notifying.Unlock()
	s.options.Notify(message)
}

func (a Attempt) request() stream.Request {
	return stream.Request{
		Words: slices.Concat(a.Argv, a.Env), Answer: a.Answer, TapStdout: a.TapStdout, TapStderr: a.TapStderr,
		Stdin: a.Stdin, Silent: a.Silent,
	}
}
