package runner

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
	overflow    error
	readerGone  bool
	replacement io.Reader
	// lingering is the pipe, if a background process still has it.
	lingering  *os.File
	onLongHold func()
	clock      *time.Timer
}

func (h *hold) write(p []byte) error {
	if h.readerGone {
		return syscall.EPIPE
	}
	if h.overflow == nil {
		if h.clock == nil {
			h.clock = time.AfterFunc(holdNoticeAfter, h.onLongHold)
		}
		if h.overflow = h.spool.add(p); h.overflow == nil {
			return nil
		}
		h.stopClock()
		if err := h.release(); err != nil {
			return err
		}
	}
	return h.to.write(p)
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

func (h *hold) stopClock() {
	if h.clock != nil {
		h.clock.Stop()
	}
}

func (h *hold) release() error {
	defer h.spool.clear()
	return h.spool.sendTo(h.to)
}

// deliver gives the sink what was held, and whatever a background process adds later.
func (h *hold) deliver() error {
	if h.replacement != nil {
		defer h.drop()
		_, err := io.Copy(h.to, h.replacement)
		return err
	}
	err := h.release()
	if h.lingering != nil {
		keepFlowing(h.lingering, h.to.file)
	}
	return err
}

// drop discards what was held, and whatever a background process adds later.
func (h *hold) drop() {
	h.spool.clear()
	if h.lingering != nil {
		keepFlowing(h.lingering, nil)
	}
}

func (h *hold) noRerun() string { return overflowClause(h.to.name, h.overflow) }
