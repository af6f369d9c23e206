package runner

import (
	"context"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"retryx/internal/runner/process"
	"retryx/internal/runner/stream"
)

// signalLag bounds the time from a signal's arrival to its cancelling the context.
const signalLag = time.Second

// execution is one command while it runs.
type execution struct {
	session *Session
	attempt Attempt
	// aside is set for a hook or a probe, whose timeout does not hurry the attempts' output.
	aside   bool
	wires   *stream.Wiring
	process *process.Process
	started time.Time
	// signals is nil where they are not caught.
	signals <-chan os.Signal
	result  Result
}

func (e *execution) execute(ctx context.Context, wire func(*stream.Wiring, stream.Request) error) {
	if err := e.wireAndRun(ctx, wire); err != nil {
		e.result.Ending, e.result.Err = endingOfRefusal(err), err
	}
	if ctx.Err() != nil {
		e.result.Ending, e.result.Signal, e.result.Err = Interrupted, process.CancellingSignal(ctx), nil
	}
}

func endingOfRefusal(err error) Ending {
	switch refusal, ok := errors.AsType[process.StartError](err); {
	case !ok:
		return Broken
	case refusal.NotFound:
		return NotFound
	}
	return NotExecutable
}

// wireAndRun fails only if the command did not start.
func (e *execution) wireAndRun(ctx context.Context, wire func(*stream.Wiring, stream.Request) error) (err error) {
	if len(e.attempt.Argv) == 0 {
		return errors.New("the command is empty")
	}
	if e.wires, err = stream.NewWiring(); err != nil {
		return err
	}
	defer e.wires.Close()
	if err := wire(e.wires, e.attempt.request()); err != nil {
		return err
	}
	signals, unsubscribe := e.session.options.Signals.Subscribe()
	defer unsubscribe()
	if ctx.Err() != nil {
		return nil
	}
	e.signals, e.started = signals, time.Now()
	e.process, err = process.Start(process.Command{
		Argv: e.attempt.Argv, Path: e.attempt.Path, Env: slices.Concat(e.attempt.Env, e.wires.Env), Dir: e.session.options.Dir,
		Files: e.wires.Files, Extra: e.session.options.Inherit,
		Outputs: e.wires.Outputs(), Timed: e.attempt.Timeout > 0 || e.attempt.IdleTimeout > 0,
	})
	if err == nil {
		e.run(ctx)
	}
	return err
}

func (e *execution) run(ctx context.Context) {
	if ctx.Err() != nil {
		// The signal may have come too early for the command. A probe started now says so.
		e.process.WatchGroup()
	}
	e.wires.Start()
	e.supervise(ctx)
	if sharedSignal := e.process.Release(e.result.ExitCode, e.result.Ending != Exited); sharedSignal && e.signals != nil {
		// The command may die of a Ctrl-C before retryx's own copy has come through.
		awaitOrTimeout(ctx.Done(), signalLag)
	}
	e.awaitOutput(ctx)
	e.report()
}

// supervise returns when the command has ended, or has proved impossible to end.
func (e *execution) supervise(ctx context.Context) {
	exited := make(chan int, 1)
	go func() { exited <- e.process.Wait() }()
	timers := startTimers(e.attempt, e.started, e.process.SharesGroup(), e.wires.HasTerminal())
	defer timers.stop()
	for cancelled, inputFailed, reachable := ctx.Done(), e.wires.InputFailed, true; reachable; {
		select {
		case e.result.ExitCode = <-exited:
			e.process.AwaitCleanUp(e.session.options.KillAfter)
			return
		case sig := <-e.signals:
			reachable = e.canControl(e.process.Forward(sig))
		case <-cancelled:
			cancelled = nil
			if e.signals == nil || !errors.As(context.Cause(ctx), new(Interrupt)) {
				reachable = e.stop(Interrupted)
			}
		case <-inputFailed:
			inputFailed, reachable = nil, e.stop(Broken)
		case <-timers.timeout:
			reachable = e.stop(TimedOut)
		case <-timers.idleCheck:
			if timers.wentIdle(e.wires.Active()) {
				reachable = e.stop(WentIdle)
			}
		case <-timers.probeStart:
			e.process.WatchGroup()
		case <-timers.terminalCheck:
			if resized := e.wires.SyncTerminals(); resized {
				e.process.AnnounceResize()
			}
		}
	}
	select {
	case e.result.ExitCode = <-exited:
	default:
		e.result.ExitCode = 128 + int(syscall.SIGTERM)
	}
}

// stop ends the process tree, and reports whether it succeeded.
func (e *execution) stop(why Ending) bool {
	if e.result.Ending != Exited {
		return true
	}
	e.result.Ending = why
	err := e.process.Terminate(e.session.options.KillAfter)
	if (why == TimedOut || why == WentIdle) && !e.aside {
		e.session.readers.expire()
	}
	return e.canControl(err)
}

// canControl reports whether the command is still worth waiting for, given how signalling it went.
func (e *execution) canControl(err error) bool {
	if err == nil {
		return true
	}
	e.result.NoRerun = "the command could not be stopped and may still be running"
	// Stderr may be stuck, which must not keep retryx from ending.
	_ = e.session.readers.await(context.Background(), func() { e.session.notify(err.Error()) })
	return false
}

// awaitOutput waits for the reader to take what the command left in its pipes,
// which the command's timeout covers too.
func (e *execution) awaitOutput(ctx context.Context) {
	if e.attempt.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, e.started.Add(e.attempt.Timeout), stalledError{})
		defer cancel()
	}
	if abandoned := e.session.readers.await(ctx, e.wires.Stop()); abandoned != nil {
		e.session.readers.expire()
		if e.result.Ending == Exited {
			e.result.Ending = endingOf(abandoned)
		}
	}
}

func (e *execution) report() {
	report := e.wires.Report(e.result.ExitCode != 0)
	e.result.Stdout, e.result.Stderr, e.result.Logs = report.Stdout, report.Stderr, report.Logs
	switch {
	case report.Err != nil:
		e.result.Ending, e.result.Err = Broken, report.Err
	case report.ReaderGone && e.result.Ending == Exited:
		e.result.Ending = ReaderGone
	case report.ReaderGone:
		e.result.NoRerun = "the reader of the output has gone"
	}
}
