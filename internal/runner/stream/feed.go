package stream

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"retryx/internal/runner/fd"
)

// The kernel does not say when a pipe runs empty, so it is polled, after an
// eighth of the time that it has taken so far but within these bounds.
const (
	shortestPoll = 20 * time.Microsecond
	longestPoll  = 50 * time.Millisecond
)

// feed fills one command's input pipe: first with what is stored, then from a source.
type feed struct {
	// commandEnd stays open here too, to show how much was left unread. feedEnd is
	// nil once all input has been given.
	commandEnd, feedEnd *os.File
	// pending is written first, then stored, then source if that is not nil.
	pending []byte
	stored  io.Reader
	source  *pipeReplayer
	// given counts the bytes put into the pipe. The last copied of them are still
	// in the source, which then began with head.
	given  atomic.Int64
	copied int
	head   []byte
	grown  fd.GrownPipes
}

func newFeed(stored io.Reader, source *pipeReplayer) (*feed, error) {
	commandEnd, feedEnd, err := fd.FeedPipe()
	return &feed{commandEnd: commandEnd, feedEnd: feedEnd, stored: stored, source: source}, err
}

// run returns once the input is given or the command has ended. After an error the
// pipe stays open, so that the command does not take it for the end of input.
func (f *feed) run(ended *fd.Latch) error {
	defer f.shrinkPipes()
	finished, err := f.writeStored(ended)
	switch {
	case f.source == nil:
		if finished {
			f.end()
		}
		return err
	case !finished:
	case f.source.peeker != nil:
		err = f.peekAhead(ended)
	default:
		err = f.readAhead(ended)
	}
	return f.source.failure(err)
}

func (f *feed) writeStored(ended *fd.Latch) (finished bool, err error) {
	for buffer := make([]byte, smallBuffer); ; {
		n, err := f.stored.Read(buffer)
		if !f.write(ended, buffer[:n]) {
			return false, nil
		}
		if errors.Is(err, io.EOF) {
			f.stored = nil
			return true, nil
		}
		if err != nil {
			return false, err
		}
		if n == len(buffer) && n < largePipe {
			buffer = make([]byte, largePipe)
		}
	}
}

// write reports whether all of p went into the pipe while it had a reader.
func (f *feed) write(ended *fd.Latch, p []byte) bool {
	f.growPipes(len(p))
	n, _ := ended.Write(f.feedEnd, p)
	f.given.Add(int64(n))
	f.pending = p[n:]
	return n == len(p)
}

// readAhead needs only plain reads and writes.
func (f *feed) readAhead(ended *fd.Latch) error {
	for f.awaitSource(ended) {
		taken, err := f.source.read(usualPipe)
		switch {
		case errors.Is(err, io.EOF):
			f.end()
			return nil
		case err != nil:
			return err
		case !f.write(ended, taken):
			return nil
		}
	}
	return nil
}

// peekAhead gives the command a copy of the source's first bytes, and takes them
// from the source only when it has read them all.
func (f *feed) peekAhead(ended *fd.Latch) (err error) {
	for err == nil && f.feedEnd != nil && f.awaitEmpty(ended) {
		f.growPipes(f.copied)
		// Copying again at once lets the command read while the spool is written.
		if failure := f.consume(f.copied, func() { err = f.copyNext() }); failure != nil {
			return failure
		}
		if err == nil && f.feedEnd != nil && f.copied == 0 && !f.awaitSource(ended) {
			break
		}
	}
	return err
}

// copyNext copies the source's first bytes, and ends the feed if they are its last.
func (f *feed) copyNext() error {
	n, err := f.source.peeker.copyTo(f.feedEnd, largePipe)
	f.copied = max(n, 0)
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR) {
		return nil
	}
	if err != nil {
		return err
	}
	f.given.Add(int64(n))
	f.head, _ = f.source.peeker.peek(headSize)
	if unread, complete := fd.Backlog(f.source.source); n == 0 || complete && unread == n {
		f.end()
	}
	return nil
}

// checkSource fails unless the source still begins with the n bytes that the
// command read a copy of.
func (f *feed) checkSource(n int) error {
	if n <= 0 {
		return nil
	}
	if head, _ := f.source.peeker.peek(headSize); fd.Unread(f.source.source) < n || !bytes.HasPrefix(head, f.head) {
		return sharedReadError{}
	}
	return nil
}

// consume takes and spools the n bytes that the command read a copy of. It calls
// next as soon as they are out of the source.
func (f *feed) consume(n int, next func()) error {
	if err := f.checkSource(n); err != nil {
		f.copied = 0
		return err
	}
	r := f.source
	staged := r.spool.stage(r.source, max(n, 0))
	if staged >= n {
		next()
	}
	r.taken += int64(staged)
	r.keep(r.spool.storeStaged(staged))
	if staged >= n {
		return nil
	}
	for n -= staged; n > 0; {
		var taken []byte
		if fd.IsReadable(r.source) {
			taken, _ = r.read(n)
		}
		if n -= len(taken); len(taken) == 0 {
			f.copied = 0
			return sharedReadError{}
		}
	}
	next()
	return nil
}

// awaitSource reports whether the source could be read before the command ended.
func (f *feed) awaitSource(ended *fd.Latch) bool {
	event := fd.TimedOut
	if f.grown.Active() {
		event = ended.AwaitData(f.source.source, f.feedEnd, idleDelay)
	}
	if event == fd.TimedOut {
		f.shrinkPipes()
		event = ended.AwaitData(f.source.source, f.feedEnd, fd.Forever)
	}
	return event == fd.HasData
}

// awaitEmpty reports whether the command read all that it was given before it ended.
func (f *feed) awaitEmpty(ended *fd.Latch) bool {
	for began := time.Now(); fd.Unread(f.feedEnd) > 0; {
		if ended.AwaitData(nil, f.feedEnd, min(max(time.Since(began)/8, shortestPoll), longestPoll)) != fd.TimedOut {
			return false
		}
	}
	return true
}

// growPipes enlarges the pipes once a chunk of n bytes shows that they are busy.
func (f *feed) growPipes(n int) {
	if n >= usualPipe/2 && f.source != nil && !f.grown.Active() {
		f.grown.Grow(largePipe, f.feedEnd)
		// While the command reads a copy of one half of the source, its writer fills the other.
		f.grown.Grow(2*largePipe, f.source.source)
	}
}

func (f *feed) shrinkPipes() {
	f.grown.Restore()
	if f.source != nil {
		f.source.spool.closeStaging()
	}
}

func (f *feed) end() {
	fd.Close(f.feedEnd)
	f.feedEnd = nil
}

func (f *feed) close() { fd.Close(f.feedEnd, f.commandEnd) }
