package stream

import (
	"io"
	"os"
	"syscall"
	"time"
)

// holdNoticeAfter is how long output is held before the user is told.
const holdNoticeAfter = 30 * time.Second

// hold keeps an attempt's output from its sink until the attempt is known to be the last.
type hold struct {
	to    *sink
	spool spool
	// overflow is why holding was given up, after which output goes straight through.
	overflow   error
	readerGone bool
	// dropping means that only a replacement is to be delivered.
	dropping bool
	// replacement, if set, is delivered in place of the spool.
	replacement io.Reader
	// lingering is the pipe, if a background process still has it.
	lingering *os.File
	// onLongHold is called once, when output has been held for holdNoticeAfter.
	onLongHold func()
	since      time.Time
}

func (h *hold) write(p []byte) error {
	if h.readerGone {
		return syscall.EPIPE
	}
	if h.dropping {
		return nil
	}
	if h.overflow == nil {
		overflow := h.spool.add(p)
		if overflow == nil {
			return nil
		}
		if err := h.goLive(overflow); err != nil {
			return err
		}
	}
	return h.to.write(p)
}

// goLive gives up holding, and so commits the attempt.
func (h *hold) goLive(why error) error {
	h.overflow = why
	return h.spool.moveTo(h.to)
}

// loseReader notes that nobody reads the sink. As without retryx, that is an
// error only for a command that writes.
func (h *hold) loseReader() error {
	h.readerGone = true
	if h.spool.size > 0 {
		return syscall.EPIPE
	}
	return nil
}

// checkAge takes the place of a timer, which would cost every run a thread.
func (h *hold) checkAge() {
	switch {
	case h.onLongHold == nil:
	case h.since.IsZero():
		h.since = time.Now()
	case time.Since(h.since) >= holdNoticeAfter:
		// Stderr may be stuck, which must not stop this stream.
		go h.onLongHold()
		h.onLongHold = nil
	}
}

// deliver gives the sink what was held, and whatever a background process adds later.
func (h *hold) deliver() (err error) {
	switch {
	case h.replacement != nil:
		_, err = io.Copy(h.to, h.replacement)
		h.drop()
	case h.dropping:
		h.drop()
	default:
		if err = h.spool.moveTo(h.to); h.lingering != nil {
			relayInBackground(h.lingering, h.to.file)
		}
	}
	return err
}

// drop discards what was held, and whatever a background process adds later.
func (h *hold) drop() {
	h.spool.clear()
	if h.lingering != nil {
		relayInBackground(h.lingering, nil)
	}
}
