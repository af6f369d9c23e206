package ui

import (
	"cmp"
	"fmt"
	"io"
	"sync"
	"time"

	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/policy"
)

// Printer writes retryx's own lines. It is safe for concurrent use.
type Printer struct {
	Screen
	Quiet, Verbose bool
	// Silent writes nothing at all.
	Silent bool
	// SharesScreen shows no countdown, as other steps may be drawing too.
	SharesScreen bool
	// Polling shows a status line in place of a line for each failed attempt.
	Polling bool
	// MidLine reports whether the command left its last line unfinished.
	MidLine func() bool
	// Lines, if set, is written in place of File.
	Lines io.Writer

	mu sync.Mutex
	// ticking is the countdown's next tick, while one shows.
	ticking *time.Timer
	// drawn means that a countdown or a status is on the screen.
	drawn bool
}

// Warn says something that --quiet does not silence.
func (p *Printer) Warn(message string) { p.printAlways(caution, "warning:", message) }

// Fail reports retryx's own error.
func (p *Printer) Fail(message string) { p.printAlways(bad, "error:", message) }

// Note says something unless --quiet is set.
func (p *Printer) Note(message string) { p.printUnlessQuiet(plain, "", message) }

// Show prints an event, if it is worth a line.
func (p *Printer) Show(event engine.Event) {
	if !p.Polling {
		p.stopCountdown()
	}
	switch event.Kind {
	case engine.Retrying:
		p.showRetry(event)
	case engine.Skipped:
		p.printUnlessQuiet(caution, "turn skipped:", fmt.Sprintf("%s is down and other runs are probing it; next turn in %s, or as soon as it is back",
			event.Target, duration(event.Wait)))
		p.countDown(event.Wait)
	case engine.FallingBack:
		p.printUnlessQuiet(caution, "falling back", "to "+command.Quote(event.Command.Masked()...)+", as "+event.Message)
	case engine.Concluding:
		p.stopCountdown()
	case engine.Noted:
		p.Note(event.Message)
	case engine.Warned:
		p.Warn(event.Message)
	case engine.Ended:
		p.showEnding(event.Outcome)
	default:
		if p.Verbose {
			p.showDetail(event)
		}
	}
}

func (p *Printer) showDetail(event engine.Event) {
	switch event.Kind {
	case engine.Started:
		detail := "key " + string(event.Key)
		if event.Target != "" {
			detail += ", target " + string(event.Target)
		}
		p.Note(detail)
	case engine.AttemptStarted:
		p.Note(attemptName(event.Attempt) + ": " + command.Quote(event.Command.Masked()...))
	case engine.Probing:
		p.Note("probing " + string(event.Target) + " with " + command.Quote(event.Command.Masked()...))
	case engine.Woken:
		p.Note(string(event.Target) + " is back")
	default:
	}
}

// showRetry says which command failed, as several may share the log. It quotes
// the evidence only if that does not stand just above.
func (p *Printer) showRetry(event engine.Event) {
	if p.Polling && !p.Verbose {
		p.showStatus("waiting: " + describe(event.Attempt))
		return
	}
	cause := failureName(event.Attempt) + " from " + string(event.Tool)
	if event.Target != "" && string(event.Target) != string(event.Tool) {
		cause += " (" + string(event.Target) + ")"
	}
	if !event.Attempt.EvidenceShown || p.Polling {
		cause += evidence(event.Attempt.Finding)
	}
	p.printUnlessQuiet(caution, attemptName(event.Attempt)+" failed:", cause+"; "+retryNotice(event))
	p.countDown(event.Wait)
}

func (p *Printer) showEnding(o *engine.Outcome) {
	ownFault := o.Reason == policy.CannotStart || o.Reason == policy.OwnError
	switch once := len(o.Attempts) == 1 && !o.LastAttempt().Fallback && !p.Verbose; {
	case o.Mode == config.Wrap && !ownFault && o.Reason != policy.PastDeadline:
		if steps := retriedSteps(o.Steps); steps != "" {
			p.Note(steps)
		}
	case once && o.Kind == engine.OutcomeSuccess && o.Reason != policy.AlreadyDone && retriedSteps(o.Steps) == "":
	case once && o.Mode == config.Step && o.Reason != policy.OwnError && o.ExitCode != engine.ExitTimeout:
		// The script may have expected it.
	case o.Reason == policy.ReaderGone:
	case o.Kind == engine.OutcomeAdvisory, ownFault:
		// Nothing else would tell the user of these.
		p.printAlways(ending(o))
	default:
		p.printUnlessQuiet(ending(o))
	}
}

func (p *Printer) printUnlessQuiet(t tone, lead, rest string) {
	if !p.Quiet {
		p.printAlways(t, lead, rest)
	}
}

func (p *Printer) printAlways(t tone, lead, rest string) {
	if lead != "" {
		lead = p.painter()(t, printable(lead)) + " "
	}
	p.line("retryx: " + lead + printable(rest))
}

// line writes text on a line of its own.
func (p *Printer) line(text string) {
	if p.Silent {
		return
	}
	p.stopCountdown()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.MidLine != nil && p.MidLine() {
		text = "\n" + text
	}
	fmt.Fprintln(cmp.Or[io.Writer](p.Lines, p.File), text)
}

func attemptName(a engine.Attempt) string {
	name := fmt.Sprintf("attempt %d", a.Number)
	if a.Of < policy.Unlimited {
		name += fmt.Sprintf("/%d", a.Of)
	}
	if a.Fallback {
		return "fallback " + name
	}
	return name
}

func retryNotice(event engine.Event) string {
	notice := "retrying in " + duration(event.Wait)
	if named := event.Attempt.Finding.RetryAfter; named > 0 && named == event.Wait {
		notice += ", as the server asks"
	}
	if event.Attempt.Held > 0 {
		notice += " (" + Count(event.Attempt.Held, "byte") + " of stdout dropped)"
	}
	return notice
}
