package stream

import (
	"cmp"
	"io"
	"strings"

	"retryx/internal/runner/fd"
)

// Request is what one command asks of its streams.
type Request struct {
	// Words are the arguments and variables, which may name descriptors.
	Words []string
	// Answer, if set, is given all of stdout and nothing else.
	Answer io.Writer
	// TapStdout and TapStderr, if set, are given all output.
	TapStdout, TapStderr io.Writer
	// Stdin and Silent are for WireAside.
	Stdin  io.Reader
	Silent bool
}

// WireAttempt decides where each stream of an attempt comes from and goes to. It
// drops the output held from the attempt before.
func (s *Streams) WireAttempt(w *Wiring, request Request) error {
	s.dropHolds()
	stdin, err := s.stdin()
	if err != nil {
		return err
	}
	supply, err := w.addInput(0, stdin)
	if err != nil {
		return err
	}
	if err := s.wireOutput(w, request, supply); err != nil {
		return err
	}
	if err := s.wireDescriptorArguments(w, request.Words); err != nil {
		return err
	}
	return s.logs.attach(w, s.config.Notify)
}

// WireDirect gives a command the caller's own streams.
func (s *Streams) WireDirect(w *Wiring, _ Request) (err error) {
	w.Files = fd.Standard(s.config.Stdin, s.config.Stdout, s.config.Stderr)
	if s.config.Stdin == nil {
		w.Files = w.Files[1:]
		_, err = w.addInput(0, noInput{})
	}
	return err
}

// WireAside connects a hook or a probe, which leaves the attempts' input and held
// output as they are.
func (s *Streams) WireAside(w *Wiring, request Request) error {
	var stdin input = noInput{}
	if request.Stdin != nil {
		stdin = readerInput{from: request.Stdin}
	}
	if _, err := w.addInput(0, stdin); err != nil {
		return err
	}
	to := s.stderr
	if request.Silent {
		to, request.Answer = &sink{}, cmp.Or(request.Answer, io.Discard)
	}
	err := w.addTogether(to, request)
	for _, r := range w.relays {
		r.dispensable = true
	}
	return err
}

func (s *Streams) wireOutput(w *Wiring, request Request, stdin supply) (err error) {
	if s.stdout.samePlace(s.stderr) && !s.config.HoldStdout && !s.config.HoldStderr {
		return w.addTogether(s.stderr, request)
	}
	// One pipe keeps the order of the two streams.
	together := s.config.HoldStderr && s.config.HoldStdout && request.Answer == nil && s.stdout.samePlace(s.stderr)
	switch {
	case together:
		w.stderr, err = w.addHeld(s.newHold(s.stderr), 1, 2)
	case s.config.HoldStderr:
		w.stderr, err = w.addHeld(s.newHold(s.stderr), 2)
	default:
		w.stderr, err = w.addLive(s.stderr, 2)
	}
	if err != nil {
		return err
	}
	if w.stderr.observe(request.TapStderr); together {
		return nil
	}
	w.stderr.dispensable = true
	if err = s.wireStdout(w, request, stdin); err == nil {
		w.stdout.observe(request.Answer, request.TapStdout)
	}
	return err
}

func (s *Streams) wireStdout(w *Wiring, request Request, stdin supply) (err error) {
	to := s.stdout
	switch {
	case s.config.HoldStdout:
		if to.samePlace(s.stderr) {
			to = s.stderr
		}
		held := s.newHold(to)
		if s.config.DropStdout {
			held.dropping, held.replacement = true, strings.NewReader("")
		}
		w.stdout, err = w.addHeld(held, 1)
	case to.isPipe() && isJobLog(to.file):
		// An inner retryx may write to the log as well, unless this one judges the output.
		if w.stdout, err = w.addLive(to, 1); err == nil && request.Answer == nil {
			w.Env = append(w.Env, markAsJobLog(w.stdout.from))
		}
	case s.config.LiveStdout, to.isNull(), to.isTerminal():
		w.stdout, err = w.addLive(to, 1)
	default:
		if w.stdout, err = w.addHeld(s.newHold(to), 1); err == nil && stdin.source != nil && to.isPipe() {
			w.stdout.dialogue = &dialogueDetector{stdin: stdin, stdout: to.file}
		}
	}
	return err
}

// addTogether sends both streams to one place. They share a pipe, which keeps
// their order, unless stdout has to be told apart.
func (w *Wiring) addTogether(to *sink, request Request) (err error) {
	numbers := []int{1, 2}
	if request.Answer != nil {
		if w.stdout, err = w.addLive(to, 1); err != nil {
			return err
		}
		w.stdout.observe(request.Answer, request.TapStdout)
		numbers = numbers[1:]
	}
	if w.stderr, err = w.addLive(to, numbers...); err == nil {
		w.stderr.observe(request.TapStderr)
	}
	return err
}

func (s *Streams) newHold(to *sink) *hold {
	return &hold{to: to, spool: spool{limit: s.config.SpoolLimit}, onLongHold: func() {
		if s.config.HoldStderr {
			return
		}
		s.holdNotice.Do(func() {
			s.config.Notify("holding the command's output until it ends, in case of a retry; --stdout live shows it as it comes")
		})
	}}
}
