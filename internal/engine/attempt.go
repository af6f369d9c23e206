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

// cancelLimit bounds the command that stops work which outlives a killed attempt.
const cancelLimit = 10 * time.Second

// attempt runs the command once and judges it.
func (inv *invocation) attempt(ctx context.Context, p progress) *judgement {
	inv.warnParent(p.subject)
	p.last.kept.close()
	plain := p.last.plain
	j := inv.executeRebased(ctx, p, plain)
	if j.refused != "" && !plain && j.noRerun == "" {
		inv.emit(Event{Kind: Noted, Message: j.refused})
		plain = true
		j = inv.execute(ctx, p, plain)
	}
	j.plain = plain
	inv.emit(Event{Kind: AttemptEnded, Attempt: j.Attempt})
	return j
}

// execute runs the command. plain keeps the tool from adding to its command line.
func (inv *invocation) execute(ctx context.Context, p progress, plain bool) *judgement {
	s, number := p.subject, p.runs+1
	attempt := Attempt{Number: number, Of: s.settings.MaxRetries + 1, Fallback: s.isFallback, Temperature: temperature(s.settings, number)}
	var failed bool
	s.call = inv.withInput(*s.call, &failed)
	undone := s.settings.Rollback && inv.restores(ctx, s.call.EditFolders())
	watch := newWatch(s, tool.Setup{Plain: plain, MayRepeat: undone, OwnPaths: inv.job.ownPaths}, inv.job.OnTerminal)
	spec := watch.streams
	spec.Argv, spec.Env = commandLine(s.call, watch.part, attempt.Temperature), append(p.variables(s.settings, number), watch.part.Env...)
	spec.Timeout, spec.IdleTimeout = inv.within(s.settings.Timeout), s.settings.IdleTimeout
	inv.emit(Event{Kind: AttemptStarted, Attempt: attempt, Command: inv.command(spec.Argv)})

	var isFunction bool
	if spec.Argv, isFunction = command.AsFunction(spec.Argv); !s.isFallback && !isFunction {
		spec.Path = inv.job.Path
	}
	seen := inv.observe(ctx, inv.Runner.Run, spec, inv.environment(s.settings, inv.stepsFor(s, isFunction)))
	seen.inDoubt, failed = p.inDoubt != nil, seen.ExitCode != 0 || seen.Ending != runner.Exited
	watch.finish(seen, inv.criteria)
	inv.checkTree(s, watch.part, seen)
	inv.dropUndoneHazards(ctx, s, seen)
	j := inv.judgeWithValidators(ctx, s, seen, attempt)
	if seen.Ending != runner.Exited && !j.cannotStart && watch.part.Cancel != nil {
		inv.Runner.RunAside(context.WithoutCancel(ctx), runner.Attempt{Argv: watch.part.Cancel, Timeout: cancelLimit})
	}
	if j.kept, j.cleanUp = watch.kept, watch.cleanUpAfter(seen); j.Finding.Failed() && inv.mode != config.Step {
		j.log = inv.logOf(seen.Stdout, seen.Stderr, seen.complaint)
	}
	if inv.Parent.Exists() {
		j.lines = printedLines(seen, j)
	}
	return j
}

// observe runs a command, and collects what the runs inside it have told.
func (inv *invocation) observe(ctx context.Context, run func(context.Context, runner.Attempt) runner.Result, spec runner.Attempt, env []string) *observation {
	inbox, seen, deadline := nested.NewInbox(), &observation{started: time.Now()}, inv.Deadline
	if ends := seen.started.Add(spec.Timeout); !deadline.IsZero() && ends.After(deadline) {
		// A hook may have been given time past the deadline.
		deadline = ends
	}
	spec.Env = slices.Concat(env, []string{inbox.Variable(deadline)}, spec.Env)
	seen.Result = run(ctx, spec)
	seen.ended, seen.pastDeadline, seen.reports = time.Now(), inv.outlasts(0), inbox.Collect()
	return seen
}

// withInput lets a tool read the command's input. Only after a failure is that both recorded and worth reading.
func (inv *invocation) withInput(call tool.Call, failed *bool) *tool.Call {
	call.Stdin = func(limit int64) (string, bool) {
		if !*failed {
			return "", false
		}
		var text strings.Builder
		given, _ := inv.Runner.SaveInput(&text, limit)
		return text.String(), given
	}
	return &call
}

// commandLine returns the arguments as they are run.
func commandLine(call *tool.Call, part tool.Attempt, temperature string) []string {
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
