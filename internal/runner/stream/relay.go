package stream

import (
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"retryx/internal/capture"
	"retryx/internal/runner/fd"
	"retryx/internal/runner/terminal"
)

const (
	// usualPipe is what a pipe holds. Output that fits one is written at once, so
	// that a reader which leaves early, as grep -q does, cannot come between two parts.
	usualPipe = 64 << 10
	// largePipe is the size of pipes and buffers while a stream is busy.
	largePipe = 512 << 10
	// smallBuffer is enough for most commands, and quick to allocate.
	smallBuffer = 4 << 10
	// terminalBacklog is more than a pseudo-terminal holds. It reports only a part.
	terminalBacklog = 128 << 10
	// A silent stream is first checked after idleDelay, and then ever less often.
	idleDelay        = 500 * time.Millisecond
	mostIdleDoubling = 4
)

// relay carries what a command writes to one pipe or pseudo-terminal.
type relay struct {
	from *os.File
	to   *sink
	// hold, if set, stands between the relay and its sink.
	hold      *hold
	dialogue  *dialogueDetector
	proxy     *terminal.PtyProxy
	observers observers
	// dispensable output is commentary: failing to write it does not fail the run.
	dispensable bool
	// stuck means that the relay was abandoned while its reader did not read.
	stuck bool

	buffer []byte
	grown  fd.GrownPipes
	// unseen counts the last bytes of the spool that the capture has not been shown.
	unseen int64
	// err is why the stream was cut short.
	err                     error
	atEOF                   bool
	moved, writing, running atomic.Bool
}

// run moves output until the command has ended and all it wrote has been moved.
func (r *relay) run(ended *fd.Latch) {
	defer r.running.Store(false)
	defer r.shrinkPipes()
	defer r.catchUp()
	// A hold writes nothing, so it has to look out for its reader leaving.
	var watched *os.File
	if r.hold != nil {
		watched = r.to.file
	}
	for idleChecks := 0; r.flowing(); {
		if r.isHolding() {
			r.hold.checkAge()
		}
		switch ended.AwaitData(r.from, watched, r.idleTimeout(idleChecks)) {
		case fd.HasData:
			idleChecks = 0
			r.move()
		case fd.TimedOut:
			idleChecks++
			r.shrinkPipes()
			// The first check only notes how much input the command has had.
			if r.isHolding() && r.dialogue != nil && r.dialogue.isDeadlocked() && idleChecks > 1 {
				r.catchUp()
				r.fail(r.hold.goLive(dialogueError{}))
			}
		case fd.ReaderLeft:
			watched = nil
			r.fail(r.hold.loseReader())
		case fd.LatchSet:
			r.drain()
			return
		}
	}
}

func (r *relay) flowing() bool { return !r.atEOF && r.err == nil }

func (r *relay) isHolding() bool { return r.hold != nil && r.hold.spool.size > 0 }

func (r *relay) idleTimeout(checks int) time.Duration {
	if r.grown.Active() || r.isHolding() {
		return idleDelay << min(checks, mostIdleDoubling)
	}
	return fd.Forever
}

func (r *relay) shrinkPipes() {
	r.grown.Restore()
	if r.hold != nil {
		r.hold.spool.staging.close()
	}
}

// drain moves what is buffered now. It does not wait for the end of the stream,
// which a background process may keep open, and even keep full, for ever.
func (r *relay) drain() {
	budget := fd.Unread(r.from)
	if r.proxy != nil {
		budget = terminalBacklog
	}
	for budget > 0 && r.flowing() && fd.IsReadable(r.from) {
		budget -= r.move()
	}
}

// move relays one chunk, and returns its size.
func (r *relay) move() (n int) {
	if n = r.moveUnseen(); n == 0 {
		n = r.moveThroughBuffer()
	}
	if n >= usualPipe && r.flowing() && !r.grown.Active() {
		r.grown.Grow(largePipe, r.from, r.to.file)
	}
	return n
}

func (r *relay) moveThroughBuffer() int {
	if size := min(max(fd.Unread(r.from), smallBuffer), largePipe); size > len(r.buffer) {
		r.buffer = make([]byte, max(size, min(2*len(r.buffer), largePipe)))
	}
	n, err := r.from.Read(r.buffer)
	if err != nil {
		// A terminal's end of file is an error.
		r.atEOF = true
		return 0
	}
	r.pass(r.buffer[:n])
	return n
}

// moveUnseen has the kernel spool a chunk of long held output that nobody observes.
func (r *relay) moveUnseen() int {
	if r.hold == nil || len(r.observers.writers) > 0 {
		return 0
	}
	n := r.hold.spool.stage(r.from, largePipe)
	if n == 0 {
		return 0
	}
	rest := r.hold.spool.storeStaged()
	r.unseen += int64(n - len(rest))
	r.moved.Store(true)
	if len(rest) > 0 {
		r.pass(rest)
	}
	return n
}

// catchUp reads back what the capture needs of the bytes that went by unseen.
func (r *relay) catchUp() {
	if r.unseen > 0 {
		r.observers.show(r.hold.spool.tail(min(r.unseen, capture.TailSize)))
		r.unseen = 0
	}
}

func (r *relay) pass(p []byte) {
	r.writing.Store(true)
	r.catchUp()
	r.observers.show(p)
	r.fail(r.write(p))
	r.moved.Store(true)
	r.writing.Store(false)
}

func (r *relay) write(p []byte) error {
	if r.hold != nil {
		return r.hold.write(p)
	}
	if r.proxy != nil {
		r.proxy.MirrorModes()
	}
	return r.to.write(p)
}

// fail closes the stream on a failed write, so that the command's next write
// fails as it would have without retryx.
func (r *relay) fail(err error) {
	if err == nil || r.dispensable && !fd.IsReaderGone(err) {
		return
	}
	r.err = err
	if r.proxy != nil {
		// The terminal has hung up.
		r.err = syscall.EPIPE
	}
	fd.Close(r.from)
}

// close ends the stream, or passes it on if a background process still has it.
func (r *relay) close() {
	switch {
	case !r.flowing() || fd.IsSpent(r.from):
		fd.Close(r.from)
	case r.hold != nil:
		r.hold.lingering = r.from
	default:
		relayInBackground(r.from, r.to.file)
	}
}

// copyUntilExit is the last resort of relayInBackground: it lasts only as long as retryx.
func copyUntilExit(from, to *os.File) {
	go func() {
		defer fd.Close(from)
		_, _ = io.Copy(&sink{file: to}, from)
	}()
}
