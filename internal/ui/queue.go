package ui

import (
	"fmt"
	"os"
	"time"

	"retryx/internal/command"
	"retryx/internal/drain"
	"retryx/internal/policy"
	"retryx/internal/redact"
	"retryx/internal/state"
)

// longestCommand keeps a table's rows on one line; --json has the whole of it.
const longestCommand = 60

type itemJSON struct {
	ID       state.ItemID      `json:"id"`
	Argv     []string          `json:"argv"`
	Dir      string            `json:"dir"`
	Status   policy.ItemStatus `json:"status"`
	Priority int               `json:"priority"`
	Attempts int               `json:"attempts"`
	// NextRetry is null once the item is finished.
	NextRetry *time.Time `json:"next_retry"`
	Error     string     `json:"error"`
}

// masker masks items' commands. The environment is read once, as a list may be long.
type masker struct{ environment *redact.Redactor }

func newMasker() masker { return masker{redact.New(os.Environ())} }

func (m masker) command(item state.Item) []string {
	argv := item.Command()
	return redact.New(nil, argv).Args(m.environment.Args(argv))
}

func (m masker) line(item state.Item) string {
	return shorten(command.Quote(m.command(item)...), longestCommand)
}

// ShowItems writes queue items as a table, or as JSON, with their secrets masked.
func (s Screen) ShowItems(items []state.Item, now time.Time, asJSON bool) error {
	mask := newMasker()
	if asJSON {
		list := newJSONList[itemJSON](s.File)
		for _, item := range items {
			list.add(mask.itemJSON(item))
		}
		return list.close()
	}
	tones := map[policy.ItemStatus]tone{policy.Retrying: caution, policy.Succeeded: good, policy.FailedPermanent: bad}
	list := newTable("ID", "STATUS", "PRIORITY", "ATTEMPTS", "NEXT", "COMMAND", "ERROR")
	list.empty = "No items."
	for _, item := range items {
		list.add(text(item.ID), toned(item.Status, tones), number(item.Priority),
			number(item.Attempts()), text(nextRun(item, now)), text(mask.line(item)), text(itemError(item.Last)))
	}
	return s.write(list.render(s.painter(), noLimit))
}

func (m masker) itemJSON(item state.Item) itemJSON {
	listed := itemJSON{item.ID, m.command(item), string(item.Dir), item.Status, item.Priority, item.Attempts(), nil, itemError(item.Last)}
	if item.Live() {
		listed.NextRetry = &item.Wait.Until
	}
	return listed
}

func nextRun(item state.Item, now time.Time) string {
	switch {
	case !item.Live():
		return "-"
	case item.Ready(now):
		return "now"
	default:
		return "in " + duration(item.UntilReady(now))
	}
}

func itemError(last policy.LastFailure) string {
	if last.Code == "" {
		return last.Evidence
	}
	return string(last.Code) + ": " + last.Evidence
}

// DrainProgress tells how a drain is going.
type DrainProgress struct {
	printer *Printer
	mask    masker
	// watched means that a person is looking, who wants each item announced as it starts.
	watched bool
}

// NewDrainProgress returns a reporter that writes through the printer.
func NewDrainProgress(p *Printer) *DrainProgress {
	return &DrainProgress{printer: p, mask: newMasker(), watched: p.Verbose || IsTerminal(p.File)}
}

// Starting announces the item at a place in this round.
func (d *DrainProgress) Starting(item state.Item, place, of int) {
	if d.watched {
		d.printer.printUnlessQuiet(bold, fmt.Sprintf("[%d/%d]", place, of), d.mask.line(item))
	}
}

// Finished says what became of an item that did not succeed.
func (d *DrainProgress) Finished(item state.Item) {
	name := string(item.ID) + " (" + d.mask.line(item) + ")"
	switch {
	case item.Status == policy.FailedPermanent:
		d.printer.printAlways(bad, "failed for good:", name+": "+itemError(item.Last))
	case item.Live():
		d.printer.printUnlessQuiet(caution, "still queued:", clauses(name, itemError(item.Last), "next run "+nextRun(item, time.Now())))
	}
}

// Waiting shows the time until the next item is ready.
func (d *DrainProgress) Waiting(wait time.Duration) {
	d.printer.stopCountdown()
	d.printer.countDown(wait)
}

// Summary ends the drain's output. An empty queue gets no line in a log, so cron sends no mail.
func (d *DrainProgress) Summary(s drain.Summary) {
	if d.printer.stopCountdown(); s == (drain.Summary{}) && !d.watched {
		return
	}
	t, counts := good, fmt.Sprintf("%d succeeded, %d failed for good, %d remaining", s.Succeeded, s.Failed, s.Remaining)
	if s.Unreadable > 0 {
		counts += fmt.Sprintf(", %d unreadable", s.Unreadable)
	}
	if s.ExitCode() != 0 {
		t, counts = caution, counts+"; see: retryx queue list"
	}
	d.printer.printUnlessQuiet(t, "drained:", counts)
}
