// Package app joins the parts for each thing that retryx can be asked to run:
// it opens the streams, the state and the records, and builds the engine.
package app

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/location"
	"retryx/internal/nested"
	"retryx/internal/runner"
	"retryx/internal/shim"
	"retryx/internal/state"
	"retryx/internal/ui"
)

// Exit is how the process ends: with a code, or of a signal if there is one.
type Exit struct {
	Code   int
	Signal os.Signal
}

// Run carries out a job on the process's own streams. It fails only before anything has run.
func Run(job engine.Job) (Exit, error) {
	settings := job.Config.Base()
	printer := NewPrinter(os.Stderr, settings)
	p := startProcess(job.Config, printer)
	defer p.close()
	if settings.DryRun {
		return Exit{}, StdoutScreen(settings).ShowPlan(engine.PlanOf(p.ctx, job, p.store))
	}
	options := runner.Options{Stdin: os.Stdin, Stdout: os.Stdout}
	if job.Config.Mode() == config.Step && runner.IsCapturedTogether(os.Stdout, os.Stderr, p.parent.Pid) {
		// All that is written is then the script's data, so it gets the last attempt's and nothing else.
		options.HoldStderr, printer.Silent = true, true
	}
	outcome, err := p.perform(p.ctx, job, printer, options)
	return Exit{Code: outcome.ExitCode, Signal: outcome.Signal}, err
}

// process is what all the jobs of one retryx share.
type process struct {
	ctx     context.Context
	signals *runner.Signals
	store   *state.Resilient
	parent  nested.Parent
	shims   engine.Shims
}

func startProcess(resolver *config.Resolver, printer *ui.Printer) *process {
	at, warn := resolver.Base().State, printer.Warn
	switch resolver.Mode() {
	case config.Wait:
		at = location.Location{None: true}
	case config.Step:
		// A step works without its state, and would repeat the warning for every call.
		warn = func(string) {}
	default:
	}
	p := &process{signals: runner.CatchSignals(), store: state.OpenResilient(at, warn), parent: nested.FindParent()}
	p.ctx = p.signals.Context()
	p.shims = engine.Shims{Inherited: shim.Hide(), Own: sync.OnceValue(func() string {
		folder, err := shim.Folder()
		if err != nil {
			printer.Warn("steps are not retried in place: " + err.Error())
			return ""
		}
		return folder + string(filepath.ListSeparator) + os.Getenv("PATH")
	})}
	return p
}

func (p *process) close() {
	p.store.Close()
	p.signals.Stop()
}

// perform runs a job on the streams that options and printer name.
func (p *process) perform(ctx context.Context, job engine.Job, printer *ui.Printer, options runner.Options) (engine.Outcome, error) {
	settings, mode := job.Config.Base(), job.Config.Mode()
	options.Deadline = engine.DeadlineOf(settings, p.parent)
	records, err := openRecords(ctx, job, options.Deadline, printer)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer records.close()
	session := runner.Open(p.sessionOptions(job, printer, options))
	defer session.Close()
	printer.MidLine, printer.Lines, printer.Polling = session.MidLine, session.Messages(), mode == config.Wait
	printer.SharesScreen = mode == config.Step
	job.Shims = p.shims
	job.OnTerminal = len(settings.Expect) > 0 && settings.Extract == "" && settings.Stdout != config.StdoutHold && mode != config.Wait && ui.IsTerminal(options.Stdout)

	e := engine.Engine{Runner: session, Store: p.store, Enqueue: enqueuer(settings, printer), Random: rand.Float64, Deadline: options.Deadline, Parent: p.parent}
	e.Emit = func(event engine.Event) {
		records.write(event)
		// A drainer tells of an item's end itself.
		if event.Kind != engine.Ended || mode != config.Queued {
			printer.Show(event)
		}
	}
	if address, isPort := portOf(job); isPort {
		e.Runner = dialer{session, address}
	}
	run := e.Run
	if mode == config.Wrap {
		run = e.Wrap
	}
	outcome := run(ctx, job)
	if mode != config.Queued || !outcome.Again {
		printer.Annotate(&outcome)
	}
	return outcome, nil
}

func (p *process) sessionOptions(job engine.Job, printer *ui.Printer, options runner.Options) runner.Options {
	settings, mode := job.Config.Base(), job.Config.Mode()
	options.Stderr, options.Notify, options.Signals = printer.File, printer.Note, p.signals
	options.StdinMode, options.StdoutMode = settings.Stdin, settings.Stdout
	options.SpoolLimit, options.KillAfter, options.LogDir = settings.SpoolLimit, settings.KillAfter, settings.LogDir
	options.Direct, options.HoldStderr = mode == config.Wrap, options.HoldStderr || mode == config.Wait
	options.DropStdout = settings.Extract != ""
	if options.Stdin == nil {
		options.StdinMode = config.StdinNone
	}
	return options
}

// NewPrinter returns the printer of retryx's own lines.
func NewPrinter(file *os.File, settings *config.Settings) *ui.Printer {
	return &ui.Printer{Screen: ui.Screen{File: file, Color: settings.Color}, Quiet: settings.Quiet, Verbose: settings.Verbose}
}

// StdoutScreen returns stdout, for the commands that print a result.
func StdoutScreen(settings *config.Settings) ui.Screen {
	return ui.Screen{File: os.Stdout, Color: settings.Color}
}

// WorkingDir ignores $PWD, so that a folder has one name however it was reached.
// A command may well run in a folder that has been removed; its name is then empty.
func WorkingDir() string {
	dir, _ := syscall.Getwd()
	return dir
}
