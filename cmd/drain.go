package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retryx/internal/config"
	"retryx/internal/drain"
	"retryx/internal/engine"
	"retryx/internal/redact"
	"retryx/internal/runner"
	"retryx/internal/state"
	"retryx/internal/ui"
)

// mostJobs keeps the descriptors of the running items within the usual limit.
const mostJobs = 256

func (a *app) newQueueDrain() *cobra.Command {
	drainer := &drain.Drainer{}
	command := &cobra.Command{
		Use:     "drain",
		Short:   "Run each item that is ready, once",
		Example: "  retryx queue drain\n  retryx queue drain --wait --jobs 4 --timeout 5m",
		Long: `The other flags of run are accepted too, for items that do not set them.

The exit code is 0 if the queue is empty afterwards, 75 if items remain, and 1 if
any failed for good.`,
		Args: noArgs,
		RunE: func(c *cobra.Command, _ []string) error { return a.drain(c, drainer) },
	}
	command.Flags().IntVarP(&drainer.Jobs, "jobs", "j", 1, "run `N` items at a time")
	command.Flags().BoolVar(&drainer.Wait, "wait", false, "go on until no item is left")
	a.bind(command.Flags(), servesEveryItem)
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		_, isOption := flag.Value.(optionFlag)
		flag.Hidden = isOption && !slices.Contains([]config.Name{config.Timeout, config.Quiet, config.Verbose}, config.Name(flag.Name))
	})
	return command
}

// servesEveryItem leaves out the options that only make sense for one command.
func servesEveryItem(option config.Option) bool {
	return isRunOption(option) && option.Group != config.GroupCommand &&
		!named(config.Key, config.Target, config.Report, config.DryRun, config.Defer, config.Priority, config.MaxRetries)(option)
}

func (a *app) drain(c *cobra.Command, drainer *drain.Drainer) error {
	ctx, signals := runner.CatchSignals(c.Context())
	defer signals.Stop()
	resolver, err := a.load(servesEveryItem)
	if err != nil {
		return err
	}
	if drainer.Jobs < 1 || drainer.Jobs > mostJobs {
		return usageError(c, fmt.Errorf("--jobs must be from 1 to %d", mostJobs))
	}
	printer := newPrinter(os.Stderr, resolver.Base())
	if drainer.Queue, err = state.OpenQueue(resolver.Base().State, printer.Warn); err != nil {
		return err
	}
	items := &itemRunner{signals: signals, resolver: resolver, store: state.OpenResilient(resolver.Base().State, printer.Warn), grouped: drainer.Jobs > 1}
	defer items.store.Close()
	progress := ui.NewDrainProgress(printer)
	drainer.Run, drainer.Progress = items.run, progress
	summary, err := drainer.Drain(ctx)
	progress.Summary(summary)
	a.exit.Code = summary.ExitCode()
	if interrupt, cancelled := errors.AsType[runner.Interrupt](errors.Join(context.Cause(ctx), err)); cancelled {
		a.exit.Signal = interrupt.Signal
		return nil
	}
	return err
}

// itemRunner runs queue items as run would.
type itemRunner struct {
	signals  *runner.Signals
	resolver *config.Resolver
	store    *state.Resilient
	// grouped keeps each item's output together, because several run at once.
	grouped bool
}

func (r *itemRunner) run(ctx context.Context, item state.Item) (engine.Outcome, error) {
	refused := func(err error) engine.Outcome {
		return engine.Refused(redact.New(os.Environ(), item.Command()).Text(err.Error()))
	}
	job, err := r.jobFor(item)
	if err != nil {
		return refused(err), nil
	}
	streams, err := drain.OpenStreams(item.Input, r.grouped)
	if err != nil {
		return engine.Outcome{Kind: engine.OutcomeCancelled}, err
	}
	printer := newPrinter(streams.Stderr, r.resolver.Base())
	outcome, err := perform(ctx, job, r.store, printer, runner.Options{Stdin: streams.Stdin, Stdout: streams.Stdout, Dir: job.Dir, Signals: r.signals})
	if err != nil {
		outcome = refused(err)
	}
	return outcome, errors.Join(streams.Close(printer.MidLine), stopsDrain(outcome))
}

func (r *itemRunner) jobFor(item state.Item) (engine.Job, error) {
	job := engine.Job{Argv: item.Command(), Dir: string(item.Dir), Queued: &item.Progress, Config: r.resolver}
	if info, err := os.Stat(job.Dir); err != nil || !info.IsDir() {
		return job, fmt.Errorf("its directory is gone: %s does not exist", job.Dir)
	}
	flags, err := config.ParseWords(item.RunFlags())
	if err != nil || len(flags) == 0 {
		return job, err
	}
	job.Config, err = r.resolver.With(flags, under(job.Dir, flags.Value(config.ConfigFile)))
	return job, err
}

// stopsDrain returns what would go wrong for every further item too.
func stopsDrain(outcome engine.Outcome) error {
	switch {
	case outcome.Signal != nil:
		return runner.Interrupt{Signal: outcome.Signal}
	case outcome.Reason == engine.ReaderGone:
		return runner.Interrupt{Signal: syscall.SIGPIPE}
	case outcome.Reason == engine.OwnError && len(outcome.Attempts) > 0:
		return errors.New(outcome.Detail)
	default:
		return nil
	}
}
