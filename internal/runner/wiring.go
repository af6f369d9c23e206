package runner

import (
	"context"
	"fmt"
	"os"
	"sync"
)

// wiring is the pipes and terminals between retryx and one command.
type wiring struct {
	files []binding
	// commandEnds are closed once the command has its own copies.
	commandEnds []*os.File
	feeds       []feed
	streams     []*stream
	standIns    []*standIn
	// stdout is nil where it travels with stderr.
	stdout, stderr *stream
	logs           []*os.File
	process        *process

	// ended tells the goroutines that the command is gone. It is nil until they run.
	ended    *latch
	feeding  sync.WaitGroup
	relaying sync.WaitGroup
	// stuck means that a stream was left blocked on a reader.
	stuck bool
}

func (w *wiring) addInput(fd int, in input) error {
	supply, err := in.open()
	if err != nil {
		return err
	}
	w.files = append(w.files, binding{fd, supply.file})
	if supply.disposable {
		w.commandEnds = append(w.commandEnds, supply.file)
	}
	if supply.feed != nil {
		w.feeds = append(w.feeds, supply.feed)
	}
	return nil
}

// addLive relays what the command writes on fds as it comes. A terminal gets a
// stand-in, or a pipe on a system that has none to give.
func (w *wiring) addLive(to *sink, fds ...int) (*stream, error) {
	if to.isTerminal() {
		if terminal, err := openStandIn(to.file); err == nil {
			w.standIns = append(w.standIns, terminal)
			relayed := w.addStream(terminal.master, terminal.slave, to, fds)
			relayed.standIn = terminal
			return relayed, nil
		}
	}
	return w.addPipe(to, fds)
}

func (w *wiring) addHeld(held *hold, fds ...int) (*stream, error) {
	relayed, err := w.addPipe(held.to, fds)
	if err == nil {
		relayed.hold = held
	}
	return relayed, err
}

func (w *wiring) addPipe(to *sink, fds []int) (*stream, error) {
	from, commandEnd, err := newPipe()
	if err != nil {
		return nil, fmt.Errorf("making a pipe for %s: %w", to.name, err)
	}
	w.commandEnds = append(w.commandEnds, commandEnd)
	return w.addStream(from, commandEnd, to, fds), nil
}

func (w *wiring) addStream(from, commandEnd *os.File, to *sink, fds []int) *stream {
	for _, fd := range fds {
		w.files = append(w.files, binding{fd, commandEnd})
	}
	relayed := &stream{from: from, to: to}
	w.streams = append(w.streams, relayed)
	return relayed
}

func (w *wiring) closeCommandEnds() {
	closeAll(w.commandEnds...)
	w.commandEnds = nil
}

// outputs returns a file open on each thing that the command writes to.
func (w *wiring) outputs() (files []*os.File) {
	for _, s := range w.streams {
		if s.standIn != nil {
			files = append(files, s.standIn.slave)
		} else {
			files = append(files, s.from)
		}
	}
	return files
}

// awaited returns the files on which data means that there is work to do.
func (w *wiring) awaited() (files []*os.File) {
	for _, s := range w.streams {
		files = append(files, s.from)
	}
	for _, f := range w.feeds {
		files = append(files, f.awaited()...)
	}
	return files
}

// flow starts moving data in both directions.
func (w *wiring) flow() (err error) {
	if w.ended, err = newLatch(); err != nil {
		return fmt.Errorf("making a pipe: %w", err)
	}
	for _, s := range w.streams {
		w.relaying.Go(func() { s.relay(w.ended) })
	}
	for _, f := range w.feeds {
		w.feeding.Go(func() { f.run(w.ended) })
	}
	return nil
}

// active reports whether output has moved, or waited on its reader, since the last call.
func (w *wiring) active() (active bool) {
	for _, s := range w.streams {
		active = s.moved.Swap(false) || s.writing.Load() || active
	}
	return active
}

func (w *wiring) tendTerminals() (resized bool) {
	for _, terminal := range w.standIns {
		resized = terminal.tend() || resized
	}
	return resized
}

// finish moves what the command left in its pipes, once it has ended.
func (w *wiring) finish(ctx context.Context) {
	if w.ended == nil {
		return
	}
	w.ended.set()
	w.feeding.Wait()
	done := make(chan struct{})
	go func() {
		w.relaying.Wait()
		w.ended.close()
		close(done)
	}()
	w.stuck = !awaitReader(ctx, done)
}

// report adds what the streams saw to result.
func (w *wiring) report(result *Result) {
	for _, s := range w.streams {
		s.detach()
	}
	for _, log := range w.logs {
		result.Logs = append(result.Logs, log.Name())
	}
	if w.stderr != nil {
		result.Stderr = w.stderr.kept.Bytes()
	}
	if w.stdout != nil {
		result.Stdout = w.stdout.kept.Bytes()
	}
	readerGone, broken := w.faults(result.ExitCode != 0)
	switch {
	case broken != nil:
		result.Ending, result.Err = Broken, broken
	case readerGone && result.Ending == Exited:
		result.Ending = ReaderGone
	case readerGone:
		result.NoRerun = "the reader of the output has gone"
	}
}

func (w *wiring) faults(failed bool) (readerGone bool, broken error) {
	for _, f := range w.feeds {
		if err := f.failure(); err != nil {
			broken = err
		}
	}
	for _, s := range w.streams {
		switch {
		case w.isStuck(s):
		case isReaderGone(s.err):
			readerGone = readerGone || failed || !s.dispensable
		case s.err != nil:
			broken = s.err
		case failed && !s.dispensable:
			readerGone = readerGone || hasNoReader(s.to.file)
		}
	}
	return readerGone, broken
}

func (w *wiring) isStuck(s *stream) bool { return w.stuck && !s.finished.Load() }

func (w *wiring) finishedHolds() (holds []*hold) {
	for _, s := range w.streams {
		if s.hold != nil && !w.isStuck(s) {
			holds = append(holds, s.hold)
		}
	}
	return holds
}

func (w *wiring) close() {
	w.closeCommandEnds()
	for _, f := range w.feeds {
		f.close()
	}
	for _, terminal := range w.standIns {
		terminal.close()
	}
	for _, s := range w.streams {
		if !w.isStuck(s) {
			s.close()
		}
	}
	closeAll(w.logs...)
}
