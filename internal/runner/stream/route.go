package stream

import "io"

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
	s.dropHeld()
	stdin, err := s.wireStdin(w)
	if err != nil {
		return err
	}
	if err := s.wireOutput(w, request, stdin); err != nil {
		return err
	}
	if err := s.wireDescriptorArguments(w, request.Words); err != nil {
		return err
	}
	return s.logs.attach(w)
}

// WireDirect gives a command the caller's own streams.
func (s *Streams) WireDirect(w *Wiring, _ Request) error {
	w.bind(s.config.Stdout, 1)
	w.bind(s.config.Stderr, 2)
	if s.config.Stdin == nil {
		return w.addNullStdin()
	}
	w.bind(s.config.Stdin, 0)
	return nil
}

// WireAside connects a hook or a probe, which leaves the attempts' input and held
// output as they are. Both of its streams go to stderr.
func (s *Streams) WireAside(w *Wiring, request Request) error {
	if err := w.addStdinFrom(request.Stdin); err != nil {
		return err
	}
	to := s.stderr
	if request.Silent {
		to = &sink{}
	}
	stderr := &relay{to: to, dispensable: true}
	if request.Answer == nil && !request.Silent {
		return w.addOutputs(nil, stderr, request)
	}
	return w.addOutputs(&relay{to: to, dispensable: true}, stderr, request)
}

func (s *Streams) wireStdin(w *Wiring) (openedInput, error) {
	if s.config.Stdin == nil {
		return openedInput{}, w.addNullStdin()
	}
	stdin, err := s.stdin()
	if err != nil {
		return openedInput{}, err
	}
	return w.addInput(stdin, 0)
}

func (s *Streams) wireOutput(w *Wiring, request Request, stdin openedInput) error {
	stdout, stderr := &relay{to: s.stdout}, &relay{to: s.stderr}
	if s.stdout.samePlace(s.stderr) {
		stdout.to = s.stderr
	}
	together := stdout.to == stderr.to && s.config.HoldStdout == s.config.HoldStderr
	stderr.dispensable = !together
	if s.config.HoldStderr {
		stderr.hold = s.newHold(stderr.to)
	}
	toJobLog := false
	switch {
	case together && request.Answer == nil:
		// One pipe keeps the order of the two streams.
		stdout = nil
	case s.config.HoldStdout:
		stdout.hold = s.newHold(stdout.to)
		stdout.hold.dropping = s.config.DropStdout
	case together:
	case stdout.to.isPipe() && isJobLog(stdout.to.file):
		toJobLog = true
	case s.config.LiveStdout, stdout.to.isNull(), stdout.to.isTerminal():
	default:
		// Something captures it.
		stdout.hold = s.newHold(stdout.to)
		if stdin.source != nil && stdout.to.isPipe() {
			stdout.dialogue = &dialogueDetector{stdin: stdin, stdout: stdout.to.file}
		}
	}
	if err := w.addOutputs(stdout, stderr, request); err != nil {
		return err
	}
	// An inner retryx may write to the log as well, unless this one judges the output.
	if toJobLog && request.Answer == nil {
		w.Env = append(w.Env, markAsJobLog(stdout.from))
	}
	return nil
}

func (s *Streams) newHold(to *sink) *hold {
	return &hold{to: to, spool: spool{limit: s.config.SpoolLimit}, onLongHold: s.mentionHold}
}

// mentionHold explains a long silence once, unless all output was meant to be held.
func (s *Streams) mentionHold() {
	if !s.config.HoldStderr && !s.holdMentioned.Swap(true) {
		s.config.Notify("holding the command's output until it ends, in case of a retry; --stdout live shows it as it comes")
	}
}
