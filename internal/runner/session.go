package runner

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
)

// Session runs commands, one at a time, on one caller's streams.
type Session struct {
	options        Options
	stdout, stderr *sink
	// inputs is what the commands read, by descriptor, each opened on first use.
	inputs []boundInput
	// borrowed are copies of the descriptors that arguments name.
	borrowed []*os.File
	// holds is the last attempt's output that the caller has not yet been given.
	holds       []*hold
	heldStdout  *hold
	lastProcess *process
	logs        logDir
	noRerun     string
	// lastRun ends a Flush that would outlast a cancellation.
	lastRun    context.Context
	notifying  sync.Mutex
	holdNotice sync.Once
}

// Open starts a Session. It makes no system call.
func Open(options Options) *Session {
	return &Session{
		options: options,
		stdout:  &sink{file: options.Stdout, name: "stdout"},
		stderr:  &sink{file: options.Stderr, name: "stderr"},
		logs:    logDir{path: options.LogDir},
	}
}

// Run runs one attempt to its end. It drops the output held from the attempt
// before, and gives the command its input from the start.
func (s *Session) Run(ctx context.Context, attempt Attempt) Result {
	s.dropHolds()
	s.lastRun = ctx
	wires := &wiring{}
	if s.options.Direct {
		attempt.IdleTimeout = 0
	}
	result := s.execute(ctx, attempt, wires, s.wireAttempt)
	s.holds, s.lastProcess = wires.finishedHolds(), wires.process
	if wires.stdout != nil && !wires.isStuck(wires.stdout) {
		s.heldStdout = wires.stdout.hold
	}
	for _, held := range s.holds {
		result.Held += held.spool.size
		s.forbidRerun(held.noRerun())
	}
	for _, in := range s.inputs {
		s.forbidRerun(in.noRerun())
	}
	s.forbidRerun(result.NoRerun)
	s.forbidRerun(s.namedPipeAmong(attempt.Argv))
	result.NoRerun = s.noRerun
	return result
}

// RunAside runs a hook or a probe. It reads nothing and writes only to Stderr,
// so the attempts' input and held output stay as they are.
func (s *Session) RunAside(ctx context.Context, attempt Attempt) Result {
	return s.execute(ctx, attempt, &wiring{}, s.wireAside)
}

// EndLeftovers ends what the last attempt left running in its process group.
// Daemons that detached stay. The error names a process that would not end.
func (s *Session) EndLeftovers() error {
	last := s.lastProcess
	if s.lastProcess = nil; last == nil {
		return nil
	}
	return last.endLeftovers(s.options.KillAfter)
}

// HeldStdout returns the last attempt's stdout, valid until the next Run or
// Flush. It returns nil if stdout was not held, or has been written already.
func (s *Session) HeldStdout() io.Reader {
	if s.heldStdout == nil || s.heldStdout.overflow != nil {
		return nil
	}
	return s.heldStdout.spool.reader()
}

// ReplaceStdout has Flush write r, which may read from HeldStdout, in place of
// the last attempt's held stdout.
func (s *Session) ReplaceStdout(r io.Reader) {
	if s.HeldStdout() != nil {
		s.heldStdout.replacement = r
	}
}

// Flush writes the last attempt's held output and consumes the input that it
// read. It ends as Exited, ReaderGone or Broken, or as Interrupted, with the
// cause, when retryx is cancelled and the reader does not keep up.
func (s *Session) Flush() (Ending, error) {
	s.settleInputs()
	holds := s.holds
	s.holds = nil
	var failure error
	for _, held := range holds {
		if err := s.deliver(held); failure == nil || isReaderGone(failure) && err != nil {
			failure = err
		}
	}
	switch {
	case failure == nil:
		return Exited, nil
	case isReaderGone(failure):
		return ReaderGone, nil
	case errors.Is(failure, context.Cause(s.lastRun)):
		return Interrupted, failure
	}
	return Broken, failure
}

func (s *Session) deliver(held *hold) error {
	if held.spool.size == 0 && held.replacement == nil {
		return held.deliver()
	}
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = held.deliver()
	}()
	if !awaitReader(s.lastRun, done) {
		return context.Cause(s.lastRun)
	}
	return err
}

// Close frees what the Session holds. Output that was not flushed is dropped.
func (s *Session) Close() {
	s.dropHolds()
	s.settleInputs()
	for _, in := range s.inputs {
		in.close()
	}
	closeAll(s.borrowed...)
	s.inputs, s.borrowed = nil, nil
}

// MidLine reports whether a command has left Stderr in the middle of a line.
// It says so once, as the caller is then expected to end that line.
func (s *Session) MidLine() bool { return s.stderr.midLine.Swap(false) }

// SaveInput writes all of stdin, from where it stood at the start, for a rerun
// by another process. It consumes nothing, and fails unless it is sure to have
// the whole input and that is at most limit bytes.
func (s *Session) SaveInput(w io.Writer, limit int64) (given bool, err error) {
	in, err := s.stdin()
	if err != nil {
		return false, err
	}
	whole, size, err := in.whole()
	switch {
	case errors.Is(err, silentInputError{}):
		s.notify(err.Error())
		return false, nil
	case err != nil || size == 0:
		return false, err
	case size > limit:
		return false, tooLarge(size, limit)
	}
	_, err = io.CopyN(w, whole, size)
	return err == nil, err
}

func (s *Session) stdin() (input, error) {
	return s.input(0, func() (input, error) {
		if s.options.StdinMode == StdinNone {
			return noInput{}, nil
		}
		return openInput(s.options.Stdin, "stdin", s.options.SpoolLimit, s.options.StdinMode == StdinInherit)
	})
}

// input returns what commands read on descriptor fd, calling open the first time.
func (s *Session) input(fd int, open func() (input, error)) (input, error) {
	for _, in := range s.inputs {
		if in.fd == fd {
			return in.input, nil
		}
	}
	in, err := open()
	if err == nil {
		s.inputs = append(s.inputs, boundInput{fd, in})
	}
	return in, err
}

func (s *Session) settleInputs() {
	for _, in := range s.inputs {
		in.settle()
	}
}

func (s *Session) dropHolds() {
	for _, held := range s.holds {
		held.drop()
	}
	s.holds, s.heldStdout = nil, nil
}

func (s *Session) forbidRerun(reason string) {
	if s.noRerun == "" {
		s.noRerun = reason
	}
}

func (s *Session) notify(message string) {
	if s.options.Notify == nil {
		return
	}
	s.notifying.Lock()
	defer s.notifying.Unlock()
	s.options.Notify(message)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		if file != nil {
			_ = file.Close()
		}
	}
}
