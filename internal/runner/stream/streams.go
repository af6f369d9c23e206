// Package stream connects commands to their caller's streams, so that each attempt
// reads the same input and the caller gets the output of only one.
//
//	input:  caller's pipe -> pipeReplayer -> feed -> command
//	output: command -> relay -> hold, unless live -> sink
//
// Streams lasts for a run, and has the inputs and sinks. A Wiring lasts for one
// command, and has its feeds and relays, each a goroutine. route.go decides what goes
// where, and connect.go makes the pipes. Replayers and holds store bytes in a spool.
package stream

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/ps"
)

// Config holds for every command that runs on one Streams.
type Config struct {
	// Stdin is nil if commands are to read nothing.
	Stdin, Stdout, Stderr *os.File
	// InheritStdin gives each attempt stdin as the one before left it.
	InheritStdin bool
	// Without LiveStdout or HoldStdout, stdout is held if something captures it.
	LiveStdout, HoldStdout, HoldStderr bool
	// DropStdout, with HoldStdout, holds nothing but a replacement.
	DropStdout  bool
	SpoolLimit  int64
	Dir, LogDir string
	Notify      func(message string)
}

// Streams are a caller's streams, and what is kept of them between attempts.
type Streams struct {
	config         Config
	stdout, stderr *sink
	// inputs is what the commands read, each opened on first use.
	inputs []numberedInput
	// duplicates are copies of the descriptors that arguments name.
	duplicates []*os.File
	// held are the last attempt's relays whose output the caller has not yet been given.
	held          []*relay
	heldStdout    *hold
	holdMentioned atomic.Bool
	logs          logDir
}

// numberedInput is an input, and the descriptor on which commands read it.
type numberedInput struct {
	input
	number int
}

// Open makes no system call.
func Open(config Config) *Streams {
	return &Streams{
		config: config,
		stdout: &sink{file: config.Stdout, name: "stdout"},
		stderr: &sink{file: config.Stderr, name: "stderr"},
		logs:   logDir{path: config.LogDir, notify: config.Notify},
	}
}

// Keep takes over the output held from an attempt that has ended. It returns its
// size, and why the streams allow no other attempt, if they do not.
func (s *Streams) Keep(w *Wiring, argv []string) (size int64, noRerun string) {
	for _, r := range w.relays {
		switch {
		case r.stuck:
			noRerun = cmp.Or(noRerun, "the reader of "+r.to.name+" has stopped reading")
		case r.hold == nil:
		case w.inputErr != nil:
			// It came of the wrong input.
			r.hold.drop()
		default:
			s.held = append(s.held, r)
			size += r.hold.spool.size
			noRerun = cmp.Or(noRerun, overflowClause(r.to.name, r.hold.overflow))
			if r == w.stdout {
				s.heldStdout = r.hold
			}
		}
	}
	for _, in := range s.inputs {
		noRerun = cmp.Or(noRerun, in.noRerun())
	}
	return size, cmp.Or(noRerun, s.namedPipeAmong(argv))
}

// HeldStdout returns the last attempt's stdout, or nil unless all of it is held.
func (s *Streams) HeldStdout() io.Reader {
	if s.heldStdout == nil || s.heldStdout.overflow != nil {
		return nil
	}
	return s.heldStdout.spool.reader()
}

// ReplaceStdout has r delivered in place of the held stdout, if there is one.
func (s *Streams) ReplaceStdout(r io.Reader) {
	if s.HeldStdout() != nil {
		s.heldStdout.replacement = r
	}
}

// Commit makes the last attempt final, and consumes the input that it read. It
// returns a function that writes its held output, however long the reader takes.
func (s *Streams) Commit() (deliver func() error, err error) {
	if err = s.commitInputs(); errors.Is(err, sharedReadError{}) {
		// The output came of input that another process has also used.
		s.dropHeld()
	}
	held := s.held
	s.held, s.heldStdout = nil, nil
	return func() error { return deliverAll(held) }, err
}

// deliverAll returns the first error, or a later one if the first is only that a reader has gone.
func deliverAll(held []*relay) (failure error) {
	for _, r := range held {
		err := r.hold.deliver()
		if err != nil && !r.dispensable && (failure == nil || fd.IsReaderGone(failure)) {
			failure = err
		}
	}
	return failure
}

// Close frees the streams. Output that was not delivered is dropped.
func (s *Streams) Close() {
	s.dropHeld()
	// A run that cares how this ends has called Commit.
	_ = s.commitInputs()
	for _, in := range s.inputs {
		in.close()
	}
	fd.Close(s.duplicates...)
	s.inputs, s.duplicates = nil, nil
}

// MidLine reports, once, that a command has left stderr in the middle of a line.
func (s *Streams) MidLine() bool { return s.stderr.midLine.Swap(false) }

// SaveInput writes all of stdin, or fails unless it is sure to have the whole
// input and that is at most limit bytes.
func (s *Streams) SaveInput(w io.Writer, limit int64) (given bool, err error) {
	if s.config.Stdin == nil {
		return false, nil
	}
	in, err := s.stdin()
	if err != nil {
		return false, err
	}
	contents, size, err := in.contents(limit)
	switch {
	case errors.Is(err, silentInputError{}):
		s.config.Notify(err.Error())
		return false, nil
	case err != nil || size == 0:
		return false, err
	case size > limit:
		return false, fmt.Errorf("stdin is %d bytes, over the limit of %d", size, limit)
	}
	if r, replayed := in.(*pipeReplayer); replayed && r.readsAhead() && isShared(r.original) != ps.No {
		s.config.Notify(fmt.Sprintf("%d bytes are taken from stdin and stored; if they were for a loop around retryx, give it --stdin none", size))
	}
	_, err = io.CopyN(w, contents, size)
	return err == nil, err
}

func (s *Streams) stdin() (input, error) { return s.input(0, s.config.Stdin, "stdin") }

// input returns what commands read on a descriptor, which it makes of file the first time.
func (s *Streams) input(number int, file *os.File, name string) (input, error) {
	for _, in := range s.inputs {
		if in.number == number {
			return in.input, nil
		}
	}
	in, err := newInput(file, name, s.config.SpoolLimit, number == 0 && s.config.InheritStdin)
	if err == nil {
		s.inputs = append(s.inputs, numberedInput{in, number})
	}
	return in, err
}

func (s *Streams) commitInputs() (err error) {
	for _, in := range s.inputs {
		err = cmp.Or(err, in.commit())
	}
	return err
}

func (s *Streams) dropHeld() {
	for _, r := range s.held {
		r.hold.drop()
	}
	s.held, s.heldStdout = nil, nil
}
