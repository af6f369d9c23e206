package stream

import (
	"io"
	"sync"

	"retryx/internal/capture"
)

// observers read along with a relay.
type observers struct {
	mu       sync.Mutex
	detached bool
	captured capture.Buffer
	writers  []io.Writer
}

// add skips the writers that are nil.
func (o *observers) add(writers ...io.Writer) {
	for _, w := range writers {
		if w != nil {
			o.writers = append(o.writers, w)
		}
	}
}

func (o *observers) show(p []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.detached {
		return
	}
	_, _ = o.captured.Write(p)
	for _, w := range o.writers {
		// An observer's trouble is its own, and must not cost the caller any output.
		_, _ = w.Write(p)
	}
}

// detach ensures that nothing more is shown, even by a relay that is stuck.
func (o *observers) detach() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.detached = true
}
