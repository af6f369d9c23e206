package stream

import (
	"errors"
	"io"
	"os"
	"sync/atomic"

	"retryx/internal/runner/fd"
)

// feed fills one command's input pipe: first with what is stored, and then, if it
// has a replayer, from that one's source.
type feed struct {
	// commandEnd stays open here too, to show how much was left unread. feedEnd is
	// nil once all input has been given.
	commandEnd, feedEnd *os.File
	stored              io.Reader
	replayer            *pipeReplayer
	// unwritten is what the last write had no time for.
	unwritten []byte
	// given counts the bytes put into the pipe. The last copied of them are still
	// in the source, which then began with head.
	given  atomic.Int64
	copied int
	head   []byte
	grown  fd.GrownPipes
}

func newFeed(stored io.Reader, replayer *pipeReplayer) (*feed, error) {
	commandEnd, feedEnd, err := fd.FeedPipe()
	return &feed{commandEnd: commandEnd, feedEnd: feedEnd, stored: stored, replayer: replayer}, err
}

// run returns once the input is given or the command has ended. After an error the
// pipe stays open, so that the command does not take it for the end of input.
func (f *feed) run(ended *fd.Latch) error {
	defer f.shrinkPipes()
	finished, err := f.writeStored(ended)
	switch {
	case f.replayer == nil:
		if finished {
			f.end()
		}
		return err
	case !finished:
	case f.replayer.readsAhead():
		err = f.readAhead(ended)
	default:
		err = f.peekAhead(ended)
	}
	return f.replayer.failure(err)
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
	f.unwritten = p[n:]
	return n == len(p)
}

// awaitSource reports whether the source could be read before the command ended.
func (f *feed) awaitSource(ended *fd.Latch) bool {
	event := fd.TimedOut
	if f.grown.Active() {
		event = ended.AwaitData(f.replayer.source, f.feedEnd, idleDelay)
	}
	if event == fd.TimedOut {
		f.shrinkPipes()
		event = ended.AwaitData(f.replayer.source, f.feedEnd, fd.Forever)
	}
	return event == fd.HasData
}

// growPipes enlarges the pipes once a chunk of n bytes shows that they are busy.
func (f *feed) growPipes(n int) {
	if n >= usualPipe/2 && f.replayer != nil && !f.grown.Active() {
		f.grown.Grow(largePipe, f.feedEnd)
		// While the command reads a copy of one half of the source, its writer fills the other.
		f.grown.Grow(2*largePipe, f.replayer.source)
	}
}

func (f *feed) shrinkPipes() {
	f.grown.Restore()
	if f.replayer != nil {
		f.replayer.spool.staging.close()
	}
}

func (f *feed) end() {
	fd.Close(f.feedEnd)
	f.feedEnd = nil
}

func (f *feed) close() { fd.Close(f.feedEnd, f.commandEnd) }
