package runner

import (
	"context"
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

const (
	// briefRun is how long a command runs before it is given the care that only
	// a longer one needs.
	briefRun = 3 * time.Millisecond
	// readerPatience is how long output may still take once retryx is cancelled.
	readerPatience = time.Second
	// signalLag bounds the time from a signal's arrival to its cancelling the context.
	signalLag = time.Second
)

// launch is all that is needed to start a command.
type launch struct {
	argv, env []string
	path, dir string
	files     []binding
	// outputs are open on what the command's output streams write to.
	outputs []*os.File
	// timed asks for every descendant to be traceable, so that a timeout can end it.
	timed bool
}

// binding gives a command file as its descriptor fd.
type binding struct {
	fd   int
	file *os.File
}

// startError is a failure to start that is the command's fault and not retryx's.
type startError struct {
	ending Ending
	error
}

func (e startError) Unwrap() error { return e.error }

// execution is one command while it runs.
type execution struct {
	session *Session
	attempt Attempt
	wires   *wiring
	process *process
	signals <-chan os.Signal
	result  Result
}

func (s *Session) execute(ctx context.Context, attempt Attempt, wires *wiring, wire func(*wiring, Attempt) error) Result {
	defer wires.close()
	if len(attempt.Argv) == 0 {
		return Result{Ending: Broken, Err: errors.New("the command is empty")}
	}
	if err := wire(wires, attempt); err != nil {
		return Result{Ending: Broken, Err: err}
	}
	e := &execution{session: s, attempt: attempt, wires: wires}
	var unsubscribe func()
	e.signals, unsubscribe = s.options.Signals.Subscribe()
	defer unsubscribe()
	if ctx.Err() == nil {
		e.run(ctx)
	}
	if ctx.Err() != nil {
		e.result.Ending, e.result.Signal, e.result.Err = Interrupted, cancellingSignal(ctx), nil
	}
	return e.result
}

func (e *execution) run(ctx context.Context) {
	// Linux kills the command when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := e.start(); err != nil {
		refusal := startError{ending: Broken}
		errors.As(err, &refusal)
		e.result.Ending, e.result.Err = refusal.ending, err
		return
	}
	e.result.Pid, e.wires.process = e.process.pid, e.process
	if ctx.Err() != nil {
		// The signal may have come too early for the command. A witness started now says so.
		e.process.watchGroup()
	}
	e.attend(ctx)
	if sharedSignal := e.process.release(e.result); sharedSignal && e.signals != nil {
		// The command may die of a Ctrl-C before retryx's own copy has come through.
		awaitOrTimeout(ctx.Done(), signalLag)
	}
	e.wires.finish(ctx)
	e.wires.report(&e.result)
}

func (e *execution) start() (err error) {
	e.process, err = startProcess(launch{
		argv:    e.attempt.Argv,
		path:    e.attempt.Path,
		env:     environment(e.attempt.Env, e.session.options.Dir),
		dir:     e.session.options.Dir,
		files:   e.wires.files,
		outputs: e.wires.outputs(),
		timed:   e.attempt.Timeout > 0 || e.attempt.IdleTimeout > 0,
	})
	e.wires.closeCommandEnds()
	return err
}

// attend serves a command that has something to read or say, or takes its time.
func (e *execution) attend(ctx context.Context) {
	if err := e.wires.flow(); err != nil {
		e.stop(Broken)
		e.result.ExitCode, e.result.Err = e.process.wait(), err
		return
	}
	e.supervise(ctx)
}

// supervise returns when the command has ended, or has proved impossible to end.
func (e *execution) supervise(ctx context.Context) {
	exited := make(chan int, 1)
	go func() { exited <- e.process.wait() }()
	clocks := startClocks(e.attempt, e.process.started, e.wires)
	defer clocks.stop()
	for cancelled, reachable := ctx.Done(), true; reachable; {
		select {
		case e.result.ExitCode = <-exited:
			e.process.awaitCleanUp(e.session.options.KillAfter)
			return
		case sig := <-e.signals:
			reachable = e.forward(sig)
		case <-cancelled:
			cancelled = nil
			if e.signals == nil || !errors.As(context.Cause(ctx), new(Interrupt)) {
				reachable = e.stop(Interrupted)
			}
		case <-clocks.timeout:
			reachable = e.stop(TimedOut)
		case <-clocks.idleCheck:
			if clocks.wentIdle(e.wires.active()) {
				reachable = e.stop(WentIdle)
			}
		case <-clocks.grownUp:
			e.process.watchGroup()
		case <-clocks.terminalCheck:
			if resized := e.wires.tendTerminals(); resized {
				e.process.announceResize()
			}
		}
	}
	select {
	case e.result.ExitCode = <-exited:
	default:
		e.result.ExitCode = 128 + int(syscall.SIGTERM)
	}
}

// forward passes a signal on, and reports whether the command is still worth waiting for.
func (e *execution) forward(sig os.Signal) bool {
	err := e.process.forward(sig)
	if err == nil || !isFatal(sig) {
		return true
	}
	e.abandon(err)
	return false
}

// stop ends the process tree, and reports whether it succeeded.
func (e *execution) stop(why Ending) bool {
	if e.result.Ending != Exited {
		return true
	}
	e.result.Ending = why
	err := e.process.terminate(e.session.options.KillAfter)
	if err != nil {
		e.abandon(err)
	}
	return err == nil
}

func (e *execution) abandon(cause error) {
	e.result.NoRerun = "the command could not be stopped and may still be running"
	// Stderr may be stuck, which must not keep retryx from ending.
	told := make(chan struct{})
	go func() {
		defer close(told)
		e.session.notify(cause.Error())
	}()
	awaitOrTimeout(told, readerPatience)
}

func awaitOrTimeout(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// awaitReader waits for output to be written, however slow its reader, unless
// retryx is cancelled. It reports whether the writing is done.
func awaitReader(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return awaitOrTimeout(done, readerPatience)
	}
}
