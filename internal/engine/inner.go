package engine

import (
	"context"
	"slices"

	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/nested"
	"retryx/internal/policy"
	"retryx/internal/runner"
)

// Wrap runs a job once, with steps on for all that it starts.
func (e Engine) Wrap(ctx context.Context, job Job) Outcome {
	inv := e.begin(job)
	defer inv.files.remove()
	s := job.subject(inv.redactor)
	argv, _ := command.AsFunction(job.Argv)
	seen := inv.observe(ctx, inv.Runner.Run, runner.Attempt{Argv: argv, Timeout: inv.within(0)}, inv.environment(s.settings, steps{mode: stepsOn}))
	for _, report := range seen.reports {
		inv.Parent.Tell(report)
	}

	(&watch{call: s.call}).finish(seen, inv.criteria)
	j := judge(s, seen, inv.criteria, Attempt{Number: 1, Of: 1})
	if j.toolExit == 0 {
		j.Attempt = Attempt{Number: 1, Of: 1, Duration: j.Duration}
	}
	p := startOf(s).after(j)
	switch {
	case p.stop.Stops():
	case j.toolExit == 0:
		p.stop.Reason = policy.Success
	case seen.Ending == runner.TimedOut:
		p.stop.Reason = policy.PastDeadline
	case seen.Err != nil:
		p.stop = j.refusal(s.settings)
	default:
		p.stop.Reason = policy.RetriesSpent
	}
	outcome := inv.outcomeOf(p).cancelledBy(ctx)
	inv.end(&outcome)
	return outcome
}

// warnParent sends word before a command that is unsafe to repeat, so that the enclosing run knows even if this one is killed.
func (inv *invocation) warnParent(s subject) {
	if !inv.Parent.Exists() || s.settings.AssumeIdempotent {
		return
	}
	if s.call.IsTurn() {
		inv.Parent.Tell(nested.Report{
			ID: string(inv.id), IsAgent: true, Folders: s.call.EditFolders(), Hazard: "an agent's turn was cut short, and may have changed something",
		})
	} else if what := s.effect().What; what != "" {
		inv.Parent.Tell(nested.Report{ID: string(inv.id), Hazard: mayHaveApplied(what)})
	}
}

// tellParent reports to the enclosing run, unless there is nothing to tell.
func (inv *invocation) tellParent(o *Outcome, last progress) {
	if !inv.Parent.Exists() {
		return
	}
	report := nested.Report{
		ID: string(inv.id), Tool: last.subject.label(), IsStep: inv.mode == config.Step, IsAgent: last.subject.call.IsAgent(), ExitCode: o.ExitCode,
		Hazard: last.last.applied, Lines: last.lines, Folders: last.subject.call.EditFolders(), Steps: o.Steps,
	}
	failed := !o.Reason.Succeeded() && o.Kind != OutcomeAdvisory
	if failed {
		report.Finding, report.Hazard, report.Hidden = o.LastAttempt().Finding, last.hazard, o.ExitCode == 0 && !last.last.callerJudges
		report.Retried = o.Reason.Exhausted() && (len(o.Attempts) > 1 || last.last.retried != "")
	}
	if failed || len(o.Attempts) > 1 && inv.mode != config.Wait {
		report.Steps = append(slices.Clip(o.Steps), nested.Step{Tool: report.Tool, Attempts: len(o.Attempts), Outcome: string(o.Kind)})
	}
	// A once-only command or a turn has sent word before it ran, which this replaces.
	if len(report.Steps) > 0 || report.Hazard != "" || last.subject.effect().What != "" || last.subject.call.IsTurn() {
		inv.Parent.Tell(report)
	}
}

func stepsOf(reports []nested.Report) (steps []nested.Step) {
	for _, report := range reports {
		steps = append(steps, report.Steps...)
	}
	return steps
}

// printedLines returns what in an attempt's output is no evidence for an enclosing
// run: all of a failed one's or a transcript, or else its inner runs' errors.
func printedLines(seen *observation, j *judgement) (lines []nested.Line) {
	if j.Finding.Failed() || seen.isTranscript {
		return nested.LinesOf(seen.Stderr, seen.Stdout)
	}
	for _, report := range seen.reports {
		lines = append(lines, report.Lines...)
	}
	return lines
}
