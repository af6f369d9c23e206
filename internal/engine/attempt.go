package engine

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/nested"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// attempt runs the command once and judges it.
func (inv *invocation) attempt(ctx context.Context, p progress) judgement {
	if what := p.subject.effect().What; what != "" && !p.subject.settings.AssumeIdempotent {
		// Should this run be killed, the enclosing one still knows.
		inv.Parent.Tell(nested.Report{ID: string(inv.id), Hazard: mayHaveApplied(what)})
	}
	if p.subject.call.IsTurn() && !p.subject.settings.AssumeIdempotent {
		inv.Parent.Tell(nested.Report{ID: string(inv.id), IsAgent: true, Hazard: "an agent's turn was cut short, and may have changed something"})
	}
	p.last.kept.close()
	j := inv.executeRebased(ctx, p)
	if j.refused != "" && !p.plain && j.noRerun == "" {
		inv.emit(Event{Kind: Noted, Message: j.refused})
		p.plain = true
		j = inv.execute(ctx, p)
	}
	j.plain = p.plain
	inv.emit(Event{Kind: AttemptEnded, Attempt: j.Attempt})
	return j
}

func (inv *invocation) execute(ctx context.Context, p progress) judgement {
	const cancelLimit = 10 * time.Second
	s, number := p.subject, p.runs+1
	attempt := Attempt{Number: number, Of: s.settings.MaxRetries + 1, Fallback: s.isFallback, Temperature: temperature(s.settings, number)}
	var failed bool
	s.call.Stdin = func(limit int64) (string, bool) {
		// Only after a failure is the input both recorded and worth reading.
		if !failed {
			return "", false
		}
		var text strings.Builder
		given, _ := inv.Runner.SaveInput(&text, limit)
		return text.String(), given
	}
	watch := newWatch(s, tool.Setup{Plain: p.plain, OwnPaths: inv.job.ownPaths}, inv.job.OnTerminal)
	inbox := nested.NewInbox()
	spec := watch.streams
	spec.Argv, spec.Timeout, spec.IdleTimeout = commandLine(s.call, watch.part, attempt.Temperature), inv.within(s.settings.Timeout), s.settings.IdleTimeout
	inv.emit(Event{Kind: AttemptStarted, Attempt: attempt, Command: inv.command(spec.Argv)})

	var isFunction bool
	if spec.Argv, isFunction = command.AsFunction(spec.Argv); !s.isFallback && !isFunction {
		spec.Path = inv.job.Path
	}
	steps := inv.stepsFor(s, isFunction)
	spec.Env = slices.Concat(inv.environment(s.settings, steps, inbox.Variable(inv.deadline)), p.variables(s.settings, number), watch.part.Env)
	seen := observation{started: time.Now(), inDoubt: p.inDoubt.Number > 0}
	seen.Result = inv.Runner.Run(ctx, spec)
	seen.ended, seen.pastDeadline, seen.reports = time.Now(), inv.outlasts(0), inbox.Collect()
	failed = seen.ExitCode != 0 || seen.Ending != runner.Exited

	by := inv.job.criteria(inv.redactor)
	seen, j := inv.checked(ctx, s, watch.finish(seen, by), func(seen observation) judgement { return judge(s, seen, by, attempt) })
	if j.kept = watch.kept; j.Finding.Failed() && inv.mode != config.Step {
		j.log = inv.logOf(seen.Stdout, seen.Stderr, seen.complaint)
	}
	if seen.Ending != runner.Exited && !j.cannotStart && watch.part.Cancel != nil {
		inv.Runner.RunAside(context.WithoutCancel(ctx), runner.Attempt{Argv: watch.part.Cancel, Timeout: cancelLimit})
	}
	if j.cleanUp = watch.part.CleanUp; inv.Parent.Exists() {
		j.lines = printedLines(seen, j)
	}
	if began, ended := seen.started, seen.ended; seen.Ending == runner.TimedOut || seen.Ending == runner.WentIdle {
		j.cleanUp = func() {
			if watch.part.CleanUp != nil {
				watch.part.CleanUp()
			}
			s.call.RemoveLocks(began, ended)
		}
	}
	return j
}

// commandLine returns the arguments as they are run.
func commandLine(call tool.Call, part tool.Attempt, temperature string) []string {
	argv := call.Argv
	if part.Argv != nil {
		argv = part.Argv
	}
	if temperature == "" {
		return argv
	}
	replaced := make([]string, len(argv))
	for i, arg := range argv {
		replaced[i] = strings.ReplaceAll(arg, "{temp}", temperature)
	}
	return replaced
}

// temperature rises evenly from 0 on the first attempt to 1 on the last.
func temperature(s *config.Settings, number int) string {
	if !s.EscalateTemp {
		return ""
	}
	share := min(float64(number-1)/float64(max(s.MaxRetries, 1)), 1)
	return strconv.FormatFloat(math.Round(share*100)/100, 'f', -1, 64)
}
