package engine

import (
	"context"
	"time"

	"retryx/internal/config"
	"retryx/internal/nested"
	"retryx/internal/policy"
)

// retry runs one command until something stops it. An attempt is admitted in one
// transaction, runs with no lock held, is judged, and is settled in another.
func (inv *invocation) retry(ctx context.Context, s subject, p progress) progress {
	p.last.kept.close()
	p = p.turningTo(s)
	turns := inv.newTurns(p)
	defer turns.leave(ctx)
	for !p.stop.Stops() {
		if p = turns.await(ctx, p); p.stop.Stops() {
			break
		}
		var setback policy.Failure
		if p, setback = inv.prepare(ctx, p); p.stop.Stops() {
			break
		}
		if setback.Finding.Failed() {
			p.stop = turns.forfeit(p.subject, setback)
			continue
		}
		if p = p.after(inv.attempt(ctx, p)); p.stop.Stops() {
			break
		}
		if p.last.Finding.Failed() {
			p.subject = p.subject.informed(ctx, inv.Store, inv.job.Config)
		}
		p = turns.settle(ctx, p)
	}
	return inv.confirmedAtLast(ctx, p)
}

// mostLines is more than the enclosing run keeps of a stream.
const mostLines = 20_000

// progress is what a run has done so far. Each step takes one and returns the next.
type progress struct {
	// subject is the present command, runs its attempts, and last the latest of them.
	subject subject
	runs    int
	last    judgement
	// ownExit is the last failing exit code that the command gave itself.
	ownExit int
	// inDoubt is the command's first attempt that may have been applied, if its Number is set.
	inDoubt Attempt
	// plain means that the program refused what retryx added to its command line.
	plain bool
	stop  policy.Stop

	// The rest spans the fallbacks too.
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

// start returns the progress of a job before its first attempt.
func (inv *invocation) start() progress {
	if item := inv.job.Queued; item != nil {
		p := progress{runs: item.Runs, failure: item.Last}
		if item.Last.Class != "" {
			// The queue keeps no output but the evidence.
			p.log = inv.logOf([]byte(item.Last.Evidence))
		}
		return p
	}
	return progress{}
}

// turningTo begins on another command.
func (p progress) turningTo(s subject) progress {
	next := progress{subject: s, attempts: p.attempts, failure: p.failure, budget: p.budget, log: p.log, cleanUp: p.cleanUp, tree: p.tree, steps: p.steps, lines: p.lines}
	if p.subject.settings == nil {
		next.runs = p.runs
	}
	return next
}

// after adds an attempt.
func (p progress) after(j judgement) progress {
	p.runs, p.last, p.plain, p.stop = j.Number, j, j.plain, j.stop
	if j.log != nil {
		p.log = j.log
	}
	if len(p.lines) > mostLines {
		p.lines = p.lines[len(p.lines)-mostLines:]
	}
	p.attempts, p.steps, p.lines = append(p.attempts, j.Attempt), append(p.steps, j.steps...), append(p.lines, j.lines...)
	if !j.Finding.Failed() || j.stop.Stops() {
		return p
	}
	p.failure, p.cleanUp, p.subject.code = j.asLastFailure(), j.cleanUp, j.Finding.Code
	if j.ExitCode != ExitUnusableOutput {
		p.ownExit = j.ExitCode
	}
	if j.inDoubt() && p.inDoubt.Number == 0 {
		p.inDoubt = j.Attempt
	}
	return p
}

// withLast returns the progress with its latest attempt changed.
func (p progress) withLast(change func(*Attempt)) progress {
	if n := len(p.attempts); n > 0 {
		change(&p.attempts[n-1])
	}
	return p
}

func (p progress) waited(wait time.Duration) progress {
	if wait == 0 {
		return p
	}
	return p.withLast(func(a *Attempt) { a.Delay += wait })
}

// charges reports whether failures count against a Budget. Nobody named a step,
// and its script may expect it to fail.
func (inv *invocation) charges() bool { return inv.mode == config.Run || inv.mode == config.Queued }
