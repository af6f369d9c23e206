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
