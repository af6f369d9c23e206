package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/ps"
)

const (
	// writerTimeout is how long SaveInput waits for a pipe's writer to finish, and
	// savedPipe how much room that writer is given.
	writerTimeout = 250 * time.Millisecond
	savedPipe     = 1 << 20
	// headSize is how much of the source is compared, to notice another reader.
	headSize = 256
)

// peeker shows a pipe's or socket's first bytes, and leaves them there. Its
// methods give nothing at the end of the stream, and EAGAIN before it.
type peeker interface {
	// copyTo puts up to limit bytes into an empty pipe.
	copyTo(pipe *os.File, limit int) (int, error)
	peek(limit int) ([]byte, error)
	close()
}

// pipeReplayer gives a pipe or socket to one command after another. Each reads a
// pipe of its own, which gets what is spooled and then the rest of the source.
//
// With a peeker, bytes leave the source only once a command has read a copy of
// them. Without one the replayer reads ahead, so it may take bytes that no
// command wants, and says so if a loop could have wanted them.
type pipeReplayer struct {
	// given is the caller's pipe, and source the one that is read. They differ after interpose.
	given, source *os.File
	interposeErr  atomic.Pointer[error]
	name          string
	peeker        peeker
	spool         spool
	// overflow is why spooling was given up.
	overflow error
	// taken counts the bytes that have left the source, and used the most of
	// them that any command has read.
	taken, used int64
	// feed is the last command's, until the next command or commit.
	feed   *feed
	buffer []byte
}

// sharedReadError means that a command read bytes which another process then took too.
type sharedReadError struct{}

func (sharedReadError) Error() string {
	return "another process reads the same pipe, and has taken input that the command was given too (--stdin inherit shares a pipe, with no replay)"
}

// silentInputError is an open pipe with nothing in it, as ssh and CI runners
// leave one. Waiting for it could take for ever.
type silentInputError struct{}

func (silentInputError) Error() string { return "nothing has arrived on stdin, so none is stored" }

// interpose has the caller's pipe copied into one that can be watched.
func (r *pipeReplayer) interpose() error {
	from, to, err := fd.Pipe()
	if err != nil {
		return err
	}
	r.source = from
	go func() {
		defer fd.Close(to)
		if _, err := io.Copy(to, r.given); err != nil {
			r.interposeErr.Store(&err)
		}
	}()
	return nil
}

func (r *pipeReplayer) open() (supply, error) {
	if r.overflow != nil {
		return supply{}, errors.New(r.noRerun())
	}
	err := r.abandonFeed()
	if err == nil {
		r.feed, err = newFeed(r.spool.reader(), r)
	}
	if err != nil {
		return supply{}, r.failure(err)
	}
	return supply{file: r.feed.commandEnd, feed: r.feed, source: r.source}, nil
}

// abandonFeed leaves a failed attempt's last copy in the source, where the next
// attempt must find it again.
func (r *pipeReplayer) abandonFeed() error {
	f := r.feed
	if r.feed = nil; f == nil {
		return nil
	}
	defer f.close()
	unread, _ := f.release()
	r.used = max(r.used, f.given.Load()-int64(unread))
	return f.checkSource(f.copied - unread)
}

func (r *pipeReplayer) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("reading %s: %w", r.name, err)
}

func (r *pipeReplayer) noRerun() string { return overflowClause(r.name, r.overflow) }

// commit keeps what it takes, since whole may still be called.
func (r *pipeReplayer) commit() error {
	f := r.feed
	if r.feed = nil; f == nil {
		return nil
	}
	defer f.close()
	unread, hasReader := f.release()
	if err := f.consume(f.copied-unread, func() {}); err != nil {
		return r.failure(err)
	}
	if hasReader {
		return r.failure(f.continueInBackground(min(f.copied, unread)))
	}
	r.used = max(r.used, f.given.Load()-int64(unread))
	return r.checkNothingLost()
}

// checkNothingLost fails if reading ahead took input from a loop around retryx.
// Where other processes cannot be seen, that is assumed of input that no command began.
func (r *pipeReplayer) checkNothingLost() error {
	if r.peeker != nil || r.taken <= r.used {
		return nil
	}
	if shared := isShared(r.given); shared == ps.No || shared == ps.Unknown && r.used > 0 {
		return nil
	}
	return fmt.Errorf("%d bytes that the command did not read are gone from %s, which this system cannot put back; "+
		"if they were not for the command, give it --stdin none", r.taken-r.used, r.name)
}

// read takes what the source has, up to limit bytes, and spools it.
func (r *pipeReplayer) read(limit int) ([]byte, error) {
	if len(r.buffer) < limit {
		r.buffer = make([]byte, max(limit, largePipe))
	}
	n, err := r.source.Read(r.buffer[:limit])
	if cause := r.interposeErr.Load(); err != nil && cause != nil {
		err = *cause
	}
	r.taken += int64(n)
	r.keep(r.buffer[:n])
	return r.buffer[:n], err
}

func (r *pipeReplayer) keep(p []byte) {
	if r.overflow != nil || len(p) == 0 {
		return
	}
	if r.overflow = r.spool.add(p); r.overflow != nil {
		r.spool.clear()
	}
}

func (r *pipeReplayer) whole(limit int64) (io.Reader, int64, error) {
	rest, complete, err := r.rest(limit)
	size := r.spool.size + int64(len(rest))
	switch {
	case err != nil:
		return nil, 0, r.failure(err)
	case r.overflow != nil:
		return nil, 0, errors.New(r.noRerun())
	case size == 0 && !complete:
		return nil, 0, silentInputError{}
	case !complete && size <= limit:
		return nil, 0, fmt.Errorf("%s is still being written to, so only a part of it is known (give it as a file)", r.name)
	}
	return io.MultiReader(r.spool.reader(), bytes.NewReader(rest)), size, nil
}

// rest gives the writer a moment to finish. It returns what is left in the source,
// or spools that if it cannot be peeked at.
func (r *pipeReplayer) rest(limit int64) (rest []byte, complete bool, err error) {
	if r.peeker != nil {
		return r.peekRest()
	}
	r.spool.limit = max(r.spool.limit, limit+usualPipe)
	for end := time.Now().Add(writerTimeout); err == nil && r.overflow == nil && r.taken <= limit; {
		if new(fd.Latch).AwaitData(r.source, nil, max(0, time.Until(end))) != fd.HasData {
			break
		}
		_, err = r.read(usualPipe)
	}
	if errors.Is(err, io.EOF) {
		return nil, true, nil
	}
	return nil, false, err
}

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

func (r *pipeReplayer) close() {
	r.spool.clear()
	if r.peeker != nil {
		r.peeker.close()
	}
}
