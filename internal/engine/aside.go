package engine

import (
	"context"
	"fmt"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// asideResult is the judgement of a hook, a probe or a check: a command that runs beside the attempts.
type asideResult struct {
	*judgement
	// why is a clause that says how it failed.
	why      string
	startErr error
}

// runCheck is runAside for a command whose exit 0 is an answer, so its tool must find no failure behind that.
func (inv *invocation) runCheck(ctx context.Context, s subject, name string, inner steps, spec runner.Attempt) asideResult {
	call := tool.Identify(spec.Argv, inv.job.Dir)
	result := inv.runWatched(ctx, s, name, inner, spec, call.Begin(tool.Setup{MayRepeat: true}))
	if result.refused != "" {
		return inv.runAside(ctx, s, name, inner, spec)
	}
	return result
}

// runAside judges its command as an attempt is judged, with none of the subject's checks. name is what messages call it.
func (inv *invocation) runAside(ctx context.Context, s subject, name string, inner steps, spec runner.Attempt) asideResult {
	return inv.runWatched(ctx, s, name, inner, spec, tool.Attempt{})
}

func (inv *invocation) runWatched(ctx context.Context, s subject, name string, inner steps, spec runner.Attempt, part tool.Attempt) asideResult {
	own, by := subject{call: new(tool.Identify(spec.Argv, inv.job.Dir)), settings: s.settings}, inv.criteria
	spec.Argv, _ = command.AsFunction(commandLine(own.call, part, ""))
	spec.Env, spec.Answer = append(spec.Env, part.Env...), part.Stdout
	seen := inv.observe(ctx, inv.Runner.RunAside, spec, inv.environment(s.settings, inner))
	by.mode = config.Run
	(&watch{call: own.call, part: part}).finish(seen, by)
	inv.dropUndoneHazards(ctx, own, seen)
	result := asideResult{judgement: judge(own, seen, by, Attempt{})}
	switch {
	case seen.Err != nil:
		result.why, result.startErr = name+" failed: "+seen.Err.Error(), seen.Err
	case seen.Ending == runner.TimedOut && seen.pastDeadline:
		result.why = name + " was stopped by --deadline"
	case seen.Ending == runner.TimedOut:
		result.why = fmt.Sprintf("%s was stopped after %v", name, spec.Timeout)
	default:
		result.why = fmt.Sprintf("%s failed with exit %s", name, classify.ExitText(result.ExitCode))
	}
	return result
}
