package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"
)

// writerTimeout is how long SaveInput waits for a pipe's writer to finish.
const writerTimeout = 250 * time.Millisecond

// pipeReplayer gives a pipe or socket to one command after another. Each reads a
// pipe of its own, which gets what is spooled and then the rest of the source.
//
// With a peeker, bytes leave the source only once a command has read a copy of
// them (peek.go). Without one the replayer may take bytes that no command wants,
// and says so if a loop could have wanted them (readahead.go).
type pipeReplayer struct {
	// original is the caller's pipe, and source the one that is read. They differ after interpose.
	original, source *os.File
	interposeErr     atomic.Pointer[error]
	name             string
	peeker           peeker
	spool            spool
	// overflow is why spooling was given up.
	overflow error
	// taken counts the bytes that were read ahead, and used the most of them that
	// any command has read.
	taken, used int64
	// feed is the last command's, until the next command or commit.
	feed   *feed
	buffer []byte
}

// silentInputError is an open pipe with nothing in it, as ssh and CI runners
// leave one. Waiting for it could take for ever.
type silentInputError struct{}

func (silentInputError) Error() string { return "nothing has arrived on stdin, so none is stored" }

// readsAhead reports whether input leaves the source before a command has read it.
func (r *pipeReplayer) readsAhead() bool { return r.peeker == nil }

func (r *pipeReplayer) open() (openedInput, error) {
	if r.overflow != nil {
		return openedInput{}, errors.New(r.noRerun())
	}
	err := r.abandonFeed()
	if err == nil {
		r.feed, err = newFeed(r.spool.reader(), r)
	}
	if err != nil {
		return openedInput{}, r.failure(err)
	}
	return openedInput{file: r.feed.commandEnd, feed: r.feed, source: r.source}, nil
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

// commit keeps what it takes, since contents may still be called.
func (r *pipeReplayer) commit() error {
	f := r.feed
	if r.feed = nil; f == nil {
		return nil
	}
	defer f.close()
	unread, hasReader := f.release()
	if err := f.take(f.copied - unread); err != nil {
		return r.failure(err)
	}
	r.keepStaged()
	if hasReader {
		return r.failure(f.continueInBackground(min(f.copied, unread)))
	}
	r.used = max(r.used, f.given.Load()-int64(unread))
	return r.checkNothingLost()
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

func (r *pipeReplayer) contents(limit int64) (io.Reader, int64, error) {
	var rest []byte
	var complete bool
	var err error
	if r.readsAhead() {
		complete, err = r.spoolRest(limit)
	} else {
		rest, complete, err = r.peekRest()
	}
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

func (r *pipeReplayer) close() {
	r.spool.clear()
	if r.peeker != nil {
		r.peeker.close()
	}
}
