package engine

import (
	"os"
	"time"

	"retryx/internal/nested"
	"retryx/internal/policy"
)

// mostLines is more than the enclosing run keeps of a stream.
const mostLines = 20_000

// progress is what a run has done so far. Each step takes one and returns the
// next. What it points to is never changed.
type progress struct {
	// subject is the present command, runs its attempts, and last the latest of them, or a zero one.
	subject subject
	runs    int
	last    *judgement
	// ownExit is the last failing exit code that the command gave itself.
	ownExit int
	// inDoubt, if set, is the command's first attempt that may have been applied.
	inDoubt *Attempt
	// hazard is the latest attempt's, until --done-if lifts it.
	hazard string
	stop   policy.Stop
	// signal is the one that cancelled an attempt or a hook.
	signal os.Signal
	totals
}

// totals are the part of the progress that spans the fallbacks too.
type totals struct {
	attempts []Attempt
	failure  policy.LastFailure
	budget   policy.Budget
	log      lastLog
	// cleanUp, if set, removes what the latest failed attempt left in the way.
	cleanUp func()
	tree    treeState
	steps   []nested.Step
	// lines are what the failed attempts printed, kept only for an enclosing run.
	lines []nested.Line
}

// startOf returns the progress of a command before its first attempt.
func startOf(s subject) progress { return progress{subject: s, last: &judgement{}} }

// turningTo begins on another command, which has had some runs before.
func (p progress) turningTo(s subject, runs int) progress {
	p.last.kept.close()
	next := startOf(s)
	next.runs, next.totals = runs, p.totals
	return next
}

// after adds an attempt.
func (p progress) after(j *judgement) progress {
	p.runs, p.last, p.hazard, p.stop, p.signal = j.Number, j, j.hazard, j.stop, j.signal
	if j.log != nil {
		p.log = j.log
	}
	p.attempts, p.steps = append(p.attempts, j.Attempt), append(p.steps, j.steps...)
	p.lines = append(p.lines[max(0, len(p.lines)-mostLines):], j.lines...)
	if !j.Finding.Failed() || j.stop.Stops() {
		return p
	}
	p.failure, p.cleanUp, p.subject.code = j.asLastFailure(), j.cleanUp, j.Finding.Code
	if j.ExitCode != ExitUnusableOutput {
		p.ownExit = j.ExitCode
	}
	if j.inDoubt() && p.inDoubt == nil {
		p.inDoubt = &j.Attempt
	}
	return p
}

// withLast returns the progress with the record of its latest attempt changed.
func (p progress) withLast(change func(*Attempt)) progress {
	if n := len(p.attempts); n > 0 {
		change(&p.attempts[n-1])
	}
	return p
}

func (p progress) waited(wait time.Duration) progress {
	return p.withLast(func(a *Attempt) { a.Delay += wait })
}

// awaitsDoneIf reports whether --done-if has a doubt to settle.
func (p progress) awaitsDoneIf() bool { return p.inDoubt != nil && p.subject.settings.DoneIf != nil }
