package stream

import (
	"fmt"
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

func (w *Wiring) addInput(number int, in input) (supply, error) {
	given, err := in.open()
	if err != nil {
		return given, err
	}
	w.Files = append(w.Files, fd.Binding{Number: number, File: given.file})
	if given.disposable {
		w.commandEnds = append(w.commandEnds, given.file)
	}
	if given.feed != nil {
		w.feeds = append(w.feeds, given.feed)
	}
	return given, nil
}

// addLive relays what the command writes on those descriptors as it comes. A
// terminal gets a pseudo-terminal, or a pipe on a system that has none to give.
func (w *Wiring) addLive(to *sink, numbers ...int) (*relay, error) {
	if to.isTerminal() {
		if proxy, err := terminal.OpenPtyProxy(to.file); err == nil {
			w.proxies = append(w.proxies, proxy)
			r := w.addRelay(proxy.Master, proxy.Slave, to, numbers)
			r.proxy = proxy
			return r, nil
		}
	}
	return w.addPipe(to, numbers...)
}

func (w *Wiring) addHeld(held *hold, numbers ...int) (*relay, error) {
	r, err := w.addPipe(held.to, numbers...)
	if err == nil {
		r.hold = held
	}
	return r, err
}

func (w *Wiring) addPipe(to *sink, numbers ...int) (*relay, error) {
	from, commandEnd, err := fd.Pipe()
	if err != nil {
		return nil, fmt.Errorf("making a pipe for %s: %w", to.name, err)
	}
	w.commandEnds = append(w.commandEnds, commandEnd)
	return w.addRelay(from, commandEnd, to, numbers), nil
}

func (w *Wiring) addRelay(from, commandEnd *os.File, to *sink, numbers []int) *relay {
	for _, number := range numbers {
		w.Files = append(w.Files, fd.Binding{Number: number, File: commandEnd})
	}
	r := &relay{from: from, to: to}
	w.relays = append(w.relays, r)
	return r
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
		r.detach()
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
	report.Stdout, report.Stderr = w.stdout.captured(), w.stderr.captured()
	return report
}

// Close frees all but what an abandoned stream still uses.
func (w *Wiring) Close() {
	w.closeCommandEnds()
	for _, f := range w.feeds {
		if f.source == nil {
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
