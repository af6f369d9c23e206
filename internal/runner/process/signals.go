package process

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"retryx/internal/runner/process/notify"
)

// exitGrace is how long a cancelled retryx has, once its commands have ended,
// to write its report. Past that it is taken to be stuck, and dies.
const exitGrace = 3 * time.Second

// Interrupt is the cause of a context that a signal cancelled.
type Interrupt struct{ Signal os.Signal } //nolint:errname // It names an event, not a fault.

func (i Interrupt) Error() string { return "cancelled by a signal: " + i.Signal.String() }

// Signals catches the signals that retryx gets, and passes them to the running commands.
type Signals struct {
	incoming <-chan os.Signal
	// ready is closed once the signals are caught.
	ready <-chan struct{}

	mu sync.Mutex
	// cancel is set from Context until Stop. At other times a fatal signal kills retryx at once.
	cancel      context.CancelCauseFunc
	subscribers []chan os.Signal
	fatal       os.Signal
	exitTimer   *time.Timer
}

// CatchSignals begins to catch signals, in the background. A process has only one Signals.
var CatchSignals = sync.OnceValue(func() *Signals {
	s := &Signals{}
	s.incoming, s.ready = notify.Start()
	go s.serve()
	return s
})

// Context returns a context that the first fatal signal cancels, with an Interrupt as its cause.
func (s *Signals) Context() (ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, s.cancel = context.WithCancelCause(context.Background())
	return ctx
}

// Stop cancels the context.
func (s *Signals) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancel(nil)
	s.cancel = nil
}

func (s *Signals) serve() {
	for sig := range s.incoming {
		// SIGPIPE is caught only so that writing to a closed stderr is a mere error.
		if sig != syscall.SIGPIPE {
			s.dispatch(sig)
		}
	}
}

func (s *Signals) dispatch(sig os.Signal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if IsFatal(sig) && s.cancel == nil {
		Die(sig)
	}
	if IsFatal(sig) && s.fatal == nil {
		s.fatal = sig
		s.cancel(Interrupt{sig})
		s.resetExitTimer()
	}
	for _, subscriber := range s.subscribers {
		select {
		case subscriber <- sig:
		default:
		}
	}
}

// resetExitTimer keeps the timer running exactly while retryx is cancelled and runs nothing.
func (s *Signals) resetExitTimer() {
	if s.exitTimer != nil {
		s.exitTimer.Stop()
	}
	if fatal := s.fatal; fatal != nil && len(s.subscribers) == 0 {
		s.exitTimer = time.AfterFunc(exitGrace, func() { Die(fatal) })
	}
}

// Subscribe returns the signals that arrive until unsubscribe is called. On nil
// Signals the channel is nil.
func (s *Signals) Subscribe() (signals <-chan os.Signal, unsubscribe func()) {
	if s == nil {
		return nil, func() {}
	}
	<-s.ready
	received := make(chan os.Signal, cap(s.incoming))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribers = append(s.subscribers, received)
	s.resetExitTimer()
	return received, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.subscribers = slices.DeleteFunc(s.subscribers, func(other chan os.Signal) bool { return other == received })
		s.resetExitTimer()
	}
}

// IsFatal reports whether sig cancels a run.
func IsFatal(sig os.Signal) bool {
	return sig == syscall.SIGINT || sig == syscall.SIGTERM || sig == syscall.SIGHUP || sig == syscall.SIGQUIT
}

// CancellingSignal returns the signal that cancelled ctx. Any other
// cancellation counts as SIGTERM, which is what the command is sent.
func CancellingSignal(ctx context.Context) os.Signal {
	cause := Interrupt{syscall.SIGTERM}
	errors.As(context.Cause(ctx), &cause)
	return cause.Signal
}

// Die ends retryx as if it had never caught sig, which is how a shell knows to
// stop a loop on Ctrl-C. Where that cannot be done, it exits with 128+n.
func Die(sig os.Signal) {
	number, _ := sig.(syscall.Signal)
	raise(number)
	os.Exit(128 + int(number))
}
