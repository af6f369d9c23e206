package engine

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	"retryx/internal/config"
	"retryx/internal/location"
	"retryx/internal/nested"
	"retryx/internal/runner"
	"retryx/internal/state"
)

const unavailable = "curl: (22) The requested URL returned error: 503"

// fakeRunner stands in for processes, so that tests can run on synctest's clock.
type fakeRunner struct {
	// answer gives each run's stderr; none means success.
	answer func(argv []string) string
	takes  time.Duration
	path   string
	began  time.Time
	// times are when the runs began, and commands what they and the hooks were.
	times    []time.Duration
	commands []string
}

func answering(answers ...string) *fakeRunner {
	return &fakeRunner{answer: func([]string) string {
		answer := answers[0]
		answers = answers[min(1, len(answers)-1):]
		return answer
	}}
}

func (f *fakeRunner) Run(ctx context.Context, attempt runner.Attempt) runner.Result {
	f.times = append(f.times, time.Since(f.began))
	f.commands = append(f.commands, strings.Join(attempt.Argv, " "))
	stderr, takes, result := f.answer(attempt.Argv), f.takes, runner.Result{}
	if attempt.Timeout > 0 && attempt.Timeout < takes {
		takes, result.Ending = attempt.Timeout, runner.TimedOut
	} else if stderr != "" {
		result.ExitCode, result.Stderr = 22, []byte(stderr)
	}
	select {
	case <-time.After(takes):
		return result
	case <-ctx.Done():
		return runner.Result{Ending: runner.Interrupted, Signal: os.Interrupt}
	}
}

func (f *fakeRunner) RunAside(_ context.Context, attempt runner.Attempt) runner.Result {
	f.commands = append(f.commands, strings.Join(attempt.Argv, " "))
	if attempt.Argv[0] == "failing" {
		return runner.Result{ExitCode: 1}
	}
	return runner.Result{}
}

func (*fakeRunner) EndLeftovers() error                      { return nil }
func (*fakeRunner) ReplaceStdout(io.Reader)                  {}
func (*fakeRunner) Flush() (runner.Ending, error)            { return runner.Exited, nil }
func (*fakeRunner) SaveInput(io.Writer, int64) (bool, error) { return false, nil }

func newStore() Store { return state.OpenResilient(location.Location{None: true}, nil) }

// run runs a client that retryx does not know, with flags written as "name=value".
func (f *fakeRunner) run(ctx context.Context, store Store, random func() float64, flags ...string) Outcome {
	layer, err := config.ParseWords(append([]string{"config=" + os.DevNull}, flags...))
	if err != nil {
		return Refused(err.Error())
	}
	resolver, err := config.Load(config.Run, layer, nil)
	if err != nil {
		return Refused(err.Error())
	}
	f.began = time.Now()
	e := Engine{Runner: f, Store: store, Emit: func(Event) {}, Random: random, Deadline: DeadlineOf(resolver.Base(), nested.Parent{})}
	return e.Run(ctx, Job{Argv: []string{"fetch", "https://example.com" + f.path}, Config: resolver})
}

func middle() float64 { return 0.5 }
