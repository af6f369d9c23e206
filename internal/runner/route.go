package runner

import (
	"cmp"
	"io"
)

// wireAttempt decides where each stream of an attempt comes from and goes to.
func (s *Session) wireAttempt(w *wiring, attempt Attempt) error {
	if s.options.Direct {
		w.files = []binding{{0, s.options.Stdin}, {1, s.options.Stdout}, {2, s.options.Stderr}}
		return nil
	}
	stdin, err := s.stdin()
	if err != nil {
		return err
	}
	if err := w.addInput(0, stdin); err != nil {
		return err
	}
	if err := s.wireOutput(w, attempt); err != nil {
		return err
	}
	if err := s.wireDescriptorArguments(w, attempt); err != nil {
		return err
	}
	return s.logs.attach(w, s.notify)
}

func (s *Session) wireOutput(w *wiring, attempt Attempt) (err error) {
	mode := s.options.StdoutMode
	together := s.stdout.samePlace(s.stderr)
	if s.options.HoldStderr && mode != StdoutLive {
		mode = StdoutHold
	}
	if together && mode != StdoutHold && !s.options.HoldStderr {
		return w.addTogether(s.stderr, attempt)
	}
	if s.options.HoldStderr {
		w.stderr, err = w.addHeld(s.newHold(s.stderr), 2)
	} else {
		w.stderr, err = w.addLive(s.stderr, 2)
	}
	if err != nil {
		return err
	}
	w.stderr.dispensable = true
	w.stderr.observe(attempt.TapStderr)
	switch {
	case together && mode == StdoutHold:
		w.stdout, err = w.addHeld(s.newHold(s.stderr), 1)
	case mode == StdoutLive, mode != StdoutHold && (s.stdout.isNull() || s.stdout.isTerminal()):
		w.stdout, err = w.addLive(s.stdout, 1)
	default:
		w.stdout, err = w.addHeld(s.newHold(s.stdout), 1)
	}
	if err == nil {
		w.stdout.observe(attempt.Answer, attempt.TapStdout)
	}
	return err
}

func (s *Session) wireAside(w *wiring, attempt Attempt) error {
	var stdin input = noInput{}
	if attempt.Stdin != nil {
		stdin = readerInput{from: attempt.Stdin}
	}
	if err := w.addInput(0, stdin); err != nil {
		return err
	}
	to := s.stderr
	if attempt.Silent {
		to, attempt.Answer = &sink{}, cmp.Or(attempt.Answer, io.Discard)
	}
	err := w.addTogether(to, attempt)
	for _, aside := range w.streams {
		aside.dispensable = true
	}
	return err
}

// addTogether sends both streams to one place. They share a pipe, which keeps
// their order, unless stdout has to be told apart.
func (w *wiring) addTogether(to *sink, attempt Attempt) (err error) {
	fds := []int{1, 2}
	if attempt.Answer != nil {
		if w.stdout, err = w.addLive(to, 1); err != nil {
			return err
		}
		w.stdout.observe(attempt.Answer, attempt.TapStdout)
		fds = fds[1:]
	}
	if w.stderr, err = w.addLive(to, fds...); err == nil {
		w.stderr.observe(attempt.TapStderr)
	}
	return err
}

func (s *Session) newHold(to *sink) *hold {
	return &hold{to: to, spool: spool{limit: s.options.SpoolLimit}, onLongHold: func() {
		if s.options.HoldStderr {
			return
		}
		s.holdNotice.Do(func() {
			s.notify("holding the command's output until it ends, in case of a retry; --stdout live shows it as it comes")
		})
	}}
}

func (s *stream) observe(observers ...io.Writer) {
	for _, observer := range observers {
		if observer != nil {
			s.observers = append(s.observers, observer)
		}
	}
}
