package stream

import (
	"bytes"
	"errors"
	"os"
	"syscall"
	"time"

	"retryx/internal/runner/fd"
)

const (
	// The kernel does not say when a pipe runs empty, so it is polled, after an
	// eighth of the time that it has taken so far but within these bounds.
	shortestPoll = 20 * time.Microsecond
	longestPoll  = 50 * time.Millisecond
	// headSize is how much of the source is compared, to notice another reader.
	headSize = 256
	// savedPipe is how much room a writer is given to finish in, for SaveInput.
	savedPipe = 1 << 20
)

// peeker shows a pipe's or socket's first bytes, and leaves them there. Its
// methods give nothing at the end of the stream, and EAGAIN before it.
type peeker interface {
	// copyTo puts up to limit bytes into an empty pipe.
	copyTo(pipe *os.File, limit int) (int, error)
	peek(limit int) ([]byte, error)
	close()
}

// sharedReadError means that a command read bytes which another process then took too.
type sharedReadError struct{}

func (sharedReadError) Error() string {
	return "another process reads the same pipe, and has taken input that the command was given too (--stdin inherit shares a pipe, with no replay)"
}

// peekAhead gives the command a copy of the source's first bytes, and takes them
// from the source only when it has read them all.
func (f *feed) peekAhead(ended *fd.Latch) error {
	for f.awaitEmpty(ended) {
		f.growPipes(f.copied)
		if err := f.take(f.copied); err != nil {
			return err
		}
		// In this order, the command reads while the spool is written.
		err := f.copyNext()
		f.replayer.keepStaged()
		if err != nil || f.feedEnd == nil {
			return err
		}
		if f.copied == 0 && !f.awaitSource(ended) {
			break
		}
	}
	return nil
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

// copyNext copies the source's first bytes, and ends the feed if they are its last.
func (f *feed) copyNext() error {
	r := f.replayer
	n, err := r.peeker.copyTo(f.feedEnd, largePipe)
	f.copied = max(n, 0)
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR) {
		return nil
	}
	if err != nil {
		return err
	}
	f.given.Add(int64(n))
	f.head, _ = r.peeker.peek(headSize)
	if unread, complete := fd.Backlog(r.source); n == 0 || complete && unread == n {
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
	if head, _ := f.replayer.peeker.peek(headSize); fd.Unread(f.replayer.source) < n || !bytes.HasPrefix(head, f.head) {
		return sharedReadError{}
	}
	return nil
}

// take removes from the source the n bytes that the command read a copy of.
// They may be only staged, so keepStaged must follow.
func (f *feed) take(n int) error {
	err := f.checkSource(n)
	if err == nil && n > 0 {
		err = f.replayer.remove(n)
	}
	if err != nil {
		// No later call may take what is by now another's input.
		f.copied = 0
	}
	return err
}

// remove stages the source's first n bytes, or else reads them into the spool.
func (r *pipeReplayer) remove(n int) error {
	for n -= r.spool.stage(r.source, n); n > 0; {
		r.keepStaged()
		var read []byte
		if fd.IsReadable(r.source) {
			read, _ = r.read(n)
		}
		if len(read) == 0 {
			return sharedReadError{}
		}
		n -= len(read)
	}
	return nil
}

func (r *pipeReplayer) keepStaged() { r.keep(r.spool.storeStaged()) }

// peekRest gives the writer a moment to finish, and returns what is in the source.
func (r *pipeReplayer) peekRest() (rest []byte, complete bool, err error) {
	var grown fd.GrownPipes
	grown.Grow(savedPipe, r.source)
	defer grown.Restore()
	fd.AwaitComplete(r.source, writerTimeout)
	unread, complete := fd.Backlog(r.source)
	if unread > 0 {
		rest, err = r.peeker.peek(unread)
	}
	return rest, complete && len(rest) == unread, err
}
