package stream

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/terminal"
)

// Wiring is the pipes and terminals between retryx and one command.
type Wiring struct {
	// Files and Env are what the command is to be started with.
	Files []fd.Binding
	Env   []string
	// InputFailed is closed when the command's input cannot be given whole. The
	// command must then be stopped, or it would take a part for the whole.
	InputFailed chan struct{}

	// commandEnds are closed once the command has its own copies.
	commandEnds []*os.File
	feeds       []*feed
	relays      []*relay
	proxies     []*terminal.PtyProxy
	// stdout is nil where it travels with stderr.
	stdout, stderr *relay
	logs           []*os.File

	// ended tells the goroutines that the command is gone.
	ended             *fd.Latch
	feeding, relaying sync.WaitGroup
	failing           sync.Once
	inputErr          error
}

// Report is what a command's streams saw.
type Report struct {
	Stdout, Stderr []byte
	Logs           []string
	ReaderGone     bool
	// Err is why input or output was cut short.
	Err error
}

// NewWiring returns a Wiring with nothing connected.
func NewWiring() (*Wiring, error) {
	ended, err := fd.NewLatch()
	if err != nil {
		return nil, fmt.Errorf("making a pipe: %w", err)
	}
	return &Wiring{ended: ended, InputFailed: make(chan struct{})}, nil
}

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

// Outputs returns a file open on each thing that the command writes to.
func (w *Wiring) Outputs() (files []*os.File) {
	for _, r := range w.relays {
		if r.proxy != nil {
			files = append(files, r.proxy.Slave)
		} else {
			files = append(files, r.from)
		}
	}
	return files
}

// Start moves data in both directions, once the command has started.
func (w *Wiring) Start() {
	w.closeCommandEnds()
	for _, r := range w.relays {
		r.running.Store(true)
		w.relaying.Go(func() { r.run(w.ended) })
	}
	for _, f := range w.feeds {
		w.feeding.Go(func() {
			if err := f.run(w.ended); err != nil {
				w.failing.Do(func() { w.inputErr = err; close(w.InputFailed) })
			}
		})
	}
}

func (w *Wiring) closeCommandEnds() {
	fd.Close(w.commandEnds...)
	w.commandEnds = nil
}

// Active reports whether output has moved, or waited on its reader, since the last call.
func (w *Wiring) Active() (active bool) {
	for _, r := range w.relays {
		active = r.moved.Swap(false) || r.writing.Load() || active
	}
	return active
}

// HasTerminal reports whether SyncTerminals has anything to do.
func (w *Wiring) HasTerminal() bool { return len(w.proxies) > 0 }

// SyncTerminals keeps each pseudo-terminal like the real one.
func (w *Wiring) SyncTerminals() (resized bool) {
	for _, proxy := range w.proxies {
		resized = proxy.Sync() || resized
	}
	return resized
}

// Stop is called once the command has ended. The function that it returns waits
// until what the command left in its pipes is written, however long the reader takes.
func (w *Wiring) Stop() (awaitOutput func()) {
	w.ended.Set()
	w.feeding.Wait()
	return w.relaying.Wait
}

// Report follows Stop. A stream that is still being written is abandoned.
func (w *Wiring) Report(failed bool) Report {
	report := Report{Err: w.inputErr}
	for _, r := range w.relays {
		r.observers.detach()
		switch r.stuck = r.running.Load(); {
		case r.stuck:
		case fd.IsReaderGone(r.err):
			report.ReaderGone = report.ReaderGone || failed || !r.dispensable
		case r.err != nil:
			report.Err = r.err
		case failed && !r.dispensable:
			report.ReaderGone = report.ReaderGone || fd.HasNoReader(r.to.file)
		}
	}
	for _, log := range w.logs {
		report.Logs = append(report.Logs, log.Name())
	}
	if w.stdout != nil {
		report.Stdout = w.stdout.observers.captured.Bytes()
	}
	if w.stderr != nil {
		report.Stderr = w.stderr.observers.captured.Bytes()
	}
	return report
}

// Close frees all but what an abandoned stream still uses.
func (w *Wiring) Close() {
	w.closeCommandEnds()
	for _, f := range w.feeds {
		// A replayer closes its own, once it knows whether the attempt was the last.
		if f.replayer == nil {
			f.close()
		}
	}
	for _, proxy := range w.proxies {
		proxy.Close()
	}
	for _, r := range w.relays {
		if !r.stuck {
			r.close()
		}
	}
	if !slices.ContainsFunc(w.relays, func(r *relay) bool { return r.stuck }) {
		w.ended.Close()
	}
	fd.Close(w.logs...)
}
