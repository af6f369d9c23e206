package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/drain"
	"retryx/internal/engine"
	"retryx/internal/policy"
	"retryx/internal/redact"
	"retryx/internal/runner"
	"retryx/internal/shim"
	"retryx/internal/state"
	"retryx/internal/ui"
)

func enqueuer(settings *config.Settings, printer *ui.Printer) func(context.Context, state.Item) (state.Item, error) {
	return func(ctx context.Context, item state.Item) (state.Item, error) {
		queue, err := state.OpenQueue(settings.State, printer.Warn)
		if err != nil {
			return state.Item{}, err
		}
		return queue.Add(ctx, item)
	}
}

// Add stores a job in the queue, and prints its id.
func Add(ctx context.Context, job engine.Job) error {
	settings := job.Config.Base()
	if settings.DryRun {
		_, err := Run(job)
		return err
	}
	shim.Hide()
	printer := NewPrinter(os.Stderr, settings)
	options := runner.Options{Stdin: os.Stdin, StdinMode: settings.Stdin, Notify: printer.Note}
	if !runner.IsOwnInput(os.Stdin) {
		options.StdinMode = config.StdinNone
	}
	session := runner.Open(options)
	defer session.Close()
	item, err := engine.Engine{Runner: session, Enqueue: enqueuer(settings, printer), Emit: printer.Show}.Add(ctx, job)
	if err == nil {
		_, err = fmt.Fprintln(os.Stdout, item.ID)
	}
	return err
}

// Drain runs the queue's items as run would.
func Drain(resolver *config.Resolver, drainer *drain.Drainer) (exit Exit, err error) {
	printer := NewPrinter(os.Stderr, resolver.Base())
	p := startProcess(resolver, printer)
	defer p.close()
	if drainer.Queue, err = state.OpenQueue(resolver.Base().State, printer.Warn); err != nil {
		return exit, err
	}
	progress := ui.NewDrainProgress(printer)
	drainer.Progress = progress
	drainer.Run = func(ctx context.Context, item state.Item) (engine.Outcome, error) {
		return p.runItem(ctx, item, resolver, drainer.Jobs > 1)
	}
	summary, err := drainer.Drain(p.ctx)
	progress.Summary(summary)
	exit.Code = summary.ExitCode()
	if interrupt, cancelled := errors.AsType[runner.Interrupt](errors.Join(context.Cause(p.ctx), err)); cancelled {
		exit.Signal, err = interrupt.Signal, nil
	}
	return exit, err
}

// runItem keeps the item's output together if grouped, because several run at once.
func (p *process) runItem(ctx context.Context, item state.Item, resolver *config.Resolver, grouped bool) (engine.Outcome, error) {
	refused := func(err error) engine.Outcome {
		return engine.Refused(redact.New(os.Environ(), item.Command()).Text(err.Error()))
	}
	job, err := jobFor(item, resolver)
	if err != nil {
		return refused(err), nil
	}
	streams, err := drain.OpenStreams(item.Input, grouped)
	if err != nil {
		return engine.Outcome{Kind: engine.OutcomeCancelled}, err
	}
	printer := NewPrinter(streams.Stderr, resolver.Base())
	outcome, err := p.perform(ctx, job, printer, runner.Options{Stdin: streams.Stdin, Stdout: streams.Stdout, Dir: job.Dir, Inherit: item.Lock})
	if err != nil {
		outcome = refused(err)
	}
	return outcome, errors.Join(streams.Close(printer.MidLine), stopsDrain(outcome))
}

func jobFor(item state.Item, drainer *config.Resolver) (engine.Job, error) {
	job := engine.Job{Argv: item.Command(), Dir: string(item.Dir), Queued: &item, Config: drainer}
	if info, err := os.Stat(job.Dir); err != nil || !info.IsDir() {
		return job, fmt.Errorf("its directory is gone: %s does not exist", job.Dir)
	}
	flags, err := config.ParseWords(item.RunFlags())
	if err != nil || len(flags) == 0 {
		return job, err
	}
	job.FromString = flags.Value(config.Command) != ""
	job.Config, err = drainer.With(flags.WithPaths(func(path string) string { return command.Within(job.Dir, path) }))
	return job, err
}

// stopsDrain returns what would go wrong for every further item too.
func stopsDrain(outcome engine.Outcome) error {
	switch {
	case outcome.Signal != nil:
		return runner.Interrupt{Signal: outcome.Signal}
	case outcome.Reason == policy.ReaderGone:
		return runner.Interrupt{Signal: syscall.SIGPIPE}
	case outcome.Reason == policy.OwnError && len(outcome.Attempts) > 0:
		return errors.New(outcome.Detail)
	default:
		return nil
	}
}
