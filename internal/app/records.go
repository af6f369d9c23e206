package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/ui"
)

// patience is how long a record's reader may stall once the run is cancelled or past its deadline.
const patience = time.Second

var errStalled = errors.New("its reader does not keep up")

// records are the files of --report and --events. They are opened before the
// command runs, so that a wrong path stops it and no earlier report lingers.
type records struct {
	report, events *record
	printer        *ui.Printer
	// ctx ends when the run must.
	ctx    context.Context
	cancel context.CancelFunc
}

type record struct {
	path string
	file *os.File
}

func openRecords(ctx context.Context, job engine.Job, deadline time.Time, printer *ui.Printer) (*records, error) {
	settings := job.Config.Base()
	r := &records{printer: printer, ctx: ctx, cancel: func() {}}
	if !deadline.IsZero() {
		r.ctx, r.cancel = context.WithDeadline(ctx, deadline)
	}
	var err error
	if r.report, err = r.open(config.Report, settings.Report, os.O_TRUNC); err == nil {
		r.events, err = r.open(config.Events, settings.Events, os.O_APPEND)
	}
	if err != nil {
		r.close()
		return nil, err
	}
	if job.Config.Mode() == config.Step && r.events != nil && r.events.file == os.Stdout {
		// A step's stdout is its script's data.
		r.events = nil
	}
	return r, nil
}

func (r *records) open(flag config.Name, path string, mode int) (*record, error) {
	if path == "" || strings.EqualFold(path, os.DevNull) {
		return nil, nil
	}
	if path == "-" {
		return &record{path, os.Stdout}, nil
	}
	// Opening /dev/stdout afresh would empty a file that it is redirected to.
	for _, standard := range []*os.File{os.Stdout, os.Stderr} {
		if leadsTo(path, standard) {
			return &record{path, standard}, nil
		}
	}
	opened := &record{path: path}
	err := r.bounded(func() (err error) {
		opened.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flag, err)
	}
	return opened, nil
}

// bounded abandons a call that blocks, as one on a named pipe can, when the run must end.
func (r *records) bounded(call func() error) error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-r.ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return errStalled
	}
}

func leadsTo(path string, file *os.File) bool {
	byName, nameErr := os.Stat(path)
	open, openErr := file.Stat()
	// On Windows, os.SameFile finds pipes and devices all alike.
	return nameErr == nil && openErr == nil && os.SameFile(byName, open) && (runtime.GOOS != "windows" || open.Mode().IsRegular())
}

// write records an event. A file that fails is reported once, and the run goes on.
func (r *records) write(event engine.Event) {
	if events := r.events; events != nil {
		if err := r.bounded(func() error { return ui.WriteEvent(events.file, event) }); err != nil {
			r.printer.Warn("--events: " + err.Error())
			r.events = nil
		}
	}
	if r.report != nil && (event.Kind == engine.Ended || event.Kind == engine.GivingUp && r.report.isOwnFile()) {
		if err := r.writeReport(event.Outcome); err != nil {
			r.printer.Warn("the report is not written: " + err.Error())
		}
	}
}

func (r *records) writeReport(outcome *engine.Outcome) (err error) {
	// The command may have removed the file, as git clean does, or --on-failure has had a report already.
	if r.report.isOwnFile() {
		r.report.close()
		if r.report, err = r.open(config.Report, r.report.path, os.O_TRUNC); err != nil {
			return err
		}
	}
	report := r.report
	return r.bounded(func() error { return ui.WriteReport(report.file, outcome) })
}

func (r *records) close() {
	r.cancel()
	r.report.close()
	r.events.close()
}

// isOwnFile reports whether the record is a regular file that can be written afresh.
func (r *record) isOwnFile() bool {
	info, err := r.file.Stat()
	return !r.isStandard() && err == nil && info.Mode().IsRegular()
}

func (r *record) isStandard() bool { return r.file == os.Stdout || r.file == os.Stderr }

func (r *record) close() {
	if r != nil && !r.isStandard() {
		r.file.Close()
	}
}

// ReportRefusal records a run that retryx could not begin, so that a script
// never reads the report of the run before.
func ReportRefusal(message, reportPath, eventsPath string, printer *ui.Printer) {
	outcome := engine.Refused(message)
	printer.Annotate(&outcome)
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	r := &records{printer: printer, ctx: ctx, cancel: cancel}
	defer r.close()
	r.report, _ = r.open(config.Report, reportPath, os.O_TRUNC)
	r.events, _ = r.open(config.Events, eventsPath, os.O_APPEND)
	r.write(engine.Event{Kind: engine.Ended, Outcome: &outcome})
}
