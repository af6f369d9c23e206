package cmd

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/runner"
	"retryx/internal/state"
	"retryx/internal/ui"
)

const runName = "run"

func (a *app) newRun() *cobra.Command {
	run := &cobra.Command{
		Use:   runName + " [flags] [--] CMD [ARG...]",
		Short: "Run a command, and retry the failures that are worth retrying",
		Example: `  retryx run -- git push
  retryx run -n 5 --timeout 2m --deadline 10m -- npm ci
  retryx run -c 'curl -fsS https://example.com/data.json | jq .version'
  retryx run --retry-on transient,GIT.PUSH.NON_FAST_FORWARD --on-retry 'git pull --rebase' -- git push
  retryx run --expect json -- acpx --format quiet claude exec 'List the open risks as JSON'`,
		Long: `Every flag can also be set as RETRYX_<FLAG>, as in RETRYX_MAX_RETRIES=5.
A TIME is 250ms, 1m30s or a number of seconds. A LIST is comma-separated: any,
transient, permanent, a class (network), a code (HTTP.503, GIT.*) or exit:7.

The exit code is the command's own, except: 65 unusable output, 69 blocked,
75 shed or deferred, 124 timed out, 125 retryx's own error, 126 and 127 not run.`,
		RunE: func(_ *cobra.Command, args []string) error { return a.run(args) },
	}
	run.Flags().SetInterspersed(false)
	a.bind(run.Flags(), isRunOption)
	return run
}

// parsePlainRun reads a well-formed "run ..." without the command tree, which
// takes longer to build than a brief command takes to run. Whatever it turns
// down, such as --help or a mistake, is left to cobra.
func parsePlainRun(args []string) (given config.Layer, argv []string, ok bool) {
	if len(args) == 0 || args[0] != runName {
		return nil, nil, false
	}
	var parsed app
	flags := pflag.NewFlagSet(runName, pflag.ContinueOnError)
	flags.SetInterspersed(false)
	flags.Usage = func() {}
	parsed.bind(flags, mentionedIn(args))
	err := flags.Parse(args[1:])
	return parsed.flags, flags.Args(), err == nil
}

func (a *app) run(args []string) error {
	ctx, signals := runner.CatchSignals(context.Background())
	defer signals.Stop()
	job, err := a.newJob("retryx "+runName, args)
	if err != nil {
		return err
	}
	settings := job.Config.Base()
	if settings.DryRun {
		return showPlan(ctx, job)
	}
	printer := newPrinter(os.Stderr, settings)
	store := state.OpenResilient(settings.State, printer.Warn)
	defer store.Close()
	outcome, err := perform(ctx, job, store, printer, runner.Options{Stdin: os.Stdin, Stdout: os.Stdout, Signals: signals})
	a.exit = Exit{Code: outcome.ExitCode, Signal: outcome.Signal}
	return err
}

// newJob reads the command and the settings of run and queue add.
func (a *app) newJob(commandPath string, args []string) (engine.Job, error) {
	resolver, err := a.load(isRunOption)
	switch {
	case err != nil:
		return engine.Job{}, err
	case len(args) > 0 && a.flags.Value(config.Command) != "":
		return engine.Job{}, seeHelp(commandPath, errors.New("give either -c STRING or a command, not both (is the string quoted?)"))
	case len(args) == 0:
		args = resolver.Base().Command
	}
	if len(args) == 0 || args[0] == "" {
		return engine.Job{}, seeHelp(commandPath, errors.New("the command is empty; give one after --, as in: "+commandPath+" -- git push"))
	}
	return engine.Job{Argv: args, Dir: workingDir(), Config: resolver}, nil
}

// workingDir ignores $PWD, so that a folder has one name however it was reached.
// A command may well run in a folder that has been removed; its name is then empty.
func workingDir() string {
	dir, _ := syscall.Getwd()
	return dir
}

func showPlan(ctx context.Context, job engine.Job) error {
	settings := job.Config.Base()
	store := state.OpenResilient(settings.State, newPrinter(os.Stderr, settings).Warn)
	defer store.Close()
	return stdoutScreen(settings).ShowPlan(engine.Engine{Store: store}.Plan(ctx, job))
}

// perform runs a job on the streams that options and printer name. It fails only
// before anything has run.
func perform(ctx context.Context, job engine.Job, store engine.Store, printer *ui.Printer, options runner.Options) (engine.Outcome, error) {
	settings := job.Config.Base()
	records, err := openRecords(under(options.Dir, settings.Report), under(options.Dir, settings.Events), printer)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer records.close()
	options.Stderr, options.StdoutMode, options.Notify = printer.File, settings.Stdout, printer.Note
	options.SpoolLimit, options.KillAfter, options.LogDir = settings.SpoolLimit, settings.KillAfter, under(options.Dir, settings.LogDir)
	if options.StdinMode = settings.Stdin; options.Stdin == nil {
		options.StdinMode = runner.StdinNone
	}
	if settings.Deadline > 0 {
		options.Deadline = time.Now().Add(settings.Deadline)
	}
	session := runner.Open(options)
	defer session.Close()
	printer.MidLine, printer.Lines = session.MidLine, session.Messages()
	job.OnTerminal = len(settings.Expect) > 0 && settings.Stdout != runner.StdoutHold && ui.IsTerminal(options.Stdout)
	emit := func(event engine.Event) {
		records.write(event)
		// A drainer tells of an item's end itself.
		if event.Kind != engine.Ended || job.Queued == nil {
			printer.Show(event)
		}
	}
	outcome := engine.Engine{Runner: session, Store: store, Emit: emit, Random: rand.Float64}.Run(ctx, job)
	if job.Queued == nil || !outcome.Again {
		printer.Annotate(&outcome)
	}
	return outcome, nil
}

// under places a relative path in dir, which is empty for the working directory.
func under(dir, path string) string {
	if dir == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
