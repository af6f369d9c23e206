package stream

import (
	"fmt"
	"io"
	"os"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/terminal"
)

// bind gives the command file as each of those descriptors.
func (w *Wiring) bind(file *os.File, numbers ...int) {
	for _, number := range numbers {
		w.Files = append(w.Files, fd.Binding{Number: number, File: file})
	}
}

func (w *Wiring) addInput(in input, number int) (openedInput, error) {
	opened, err := in.open()
	if err != nil {
		return openedInput{}, err
	}
	w.bind(opened.file, number)
	if opened.feed != nil {
		w.feeds = append(w.feeds, opened.feed)
	}
	return opened, nil
}

func (w *Wiring) addNullStdin() error {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	w.bind(null, 0)
	w.commandEnds = append(w.commandEnds, null)
	return nil
}

// addStdinFrom gives the command what a reader has, or nothing if it is nil.
func (w *Wiring) addStdinFrom(from io.Reader) error {
	if from == nil {
		return w.addNullStdin()
	}
	f, err := newFeed(from, nil)
	if err != nil {
		return err
	}
	w.bind(f.commandEnd, 0)
	w.feeds = append(w.feeds, f)
	return nil
}

// addOutputs connects the two standard outputs. With stdout nil, both travel as stderr.
func (w *Wiring) addOutputs(stdout, stderr *relay, request Request) error {
	w.stdout, w.stderr = stdout, stderr
	stderr.observers.add(request.TapStderr)
	if stdout == nil {
		return w.addRelay(stderr, 1, 2)
	}
	stdout.observers.add(request.Answer, request.TapStdout)
	if err := w.addRelay(stderr, 2); err != nil {
		return err
	}
	return w.addRelay(stdout, 1)
}

// addRelay gives r what the command writes on those descriptors. Live output for a
// terminal comes through a pseudo-terminal, if the system has one to give.
func (w *Wiring) addRelay(r *relay, numbers ...int) error {
	if r.hold == nil && r.to.isTerminal() {
		r.proxy, _ = terminal.OpenPtyProxy(r.to.file)
	}
	if r.proxy != nil {
		r.from = r.proxy.Master
		w.bind(r.proxy.Slave, numbers...)
		w.proxies = append(w.proxies, r.proxy)
	} else {
		from, commandEnd, err := fd.Pipe()
		if err != nil {
			return fmt.Errorf("making a pipe for %s: %w", r.to.name, err)
		}
		r.from = from
		w.bind(commandEnd, numbers...)
		w.commandEnds = append(w.commandEnds, commandEnd)
	}
	w.relays = append(w.relays, r)
	return nil
}
