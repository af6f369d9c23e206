package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"retryx/internal/runner/fd"
)

// readerGrace is how long output may still take once retryx is cancelled or past a time limit.
const readerGrace = time.Second

type stalledError struct{}

func (stalledError) Error() string { return "the reader had not taken the output by the time limit" }

// readerWait bounds the waits for the caller to take output. A reader may be as
// slow as it likes, until the run is cancelled or a time limit has passed.
type readerWait struct {
	deadline time.Time

	mu sync.Mutex
	// limit ends with the last attempt's context, or by a call of cancel.
	limit  context.Context
	cancel context.CancelCauseFunc
}

func newReaderWait(deadline time.Time) *readerWait {
	r := &readerWait{deadline: deadline}
	r.renew(context.Background())
	return r
}

// renew begins an attempt, which an earlier one's timeout does not bind.
func (r *readerWait) renew(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cancel != nil {
		r.cancel(nil)
	}
	r.limit, r.cancel = context.WithCancelCause(ctx)
}

// expire records that a command's time limit has passed.
func (r *readerWait) expire() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cancel(stalledError{})
}

// await calls write and waits for it. If it gives up instead, it returns why.
func (r *readerWait) await(ctx context.Context, write func()) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		write()
	}()
	r.mu.Lock()
	limit := r.limit
	r.mu.Unlock()
	var deadline <-chan time.Time
	if !r.deadline.IsZero() {
		deadline = time.After(time.Until(r.deadline))
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
	case <-limit.Done():
	case <-deadline:
	}
	if awaitOrTimeout(done, readerGrace) {
		return nil
	}
	return cmp.Or[error](context.Cause(ctx), context.Cause(limit), stalledError{})
}

// endingOf tells from await's error whether a limit or a cancellation ended it.
func endingOf(abandoned error) Ending {
	if errors.Is(abandoned, stalledError{}) {
		return TimedOut
	}
	return Interrupted
}

func awaitOrTimeout(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// messageWriter drops what it is given while a write that it gave up on is still blocked.
type messageWriter struct {
	file    *os.File
	readers *readerWait
	blocked atomic.Int32
}

func (m *messageWriter) Write(p []byte) (int, error) {
	if m.blocked.Load() > 0 {
		return 0, stalledError{}
	}
	message, result := bytes.Clone(p), make(chan error, 1)
	if abandoned := m.readers.await(context.Background(), func() { result <- fd.WriteAll(m.file, message) }); abandoned != nil {
		m.blocked.Add(1)
		go func() {
			<-result
			m.blocked.Add(-1)
		}()
		return 0, abandoned
	}
	if err := <-result; err != nil {
		return 0, err
	}
	return len(p), nil
}
