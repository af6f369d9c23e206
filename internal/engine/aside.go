package engine

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/nested"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// aside is a hook, a probe or a check: a command that runs beside the attempts.
type aside struct {
	// name is its flag.
	name                 string
	argv                 []string
	env                  []string
	timeout, idleTimeout time.Duration
	steps                stepMode
	stdin                io.Reader
	// silent keeps its output from being shown.
	silent bool
}

// asideResult is the judgement of an aside.
type asideResult struct {
	judgement
	// why is a clause that says how it failed.
	why      string
	startErr error
}

// runAside judges its command as an attempt is judged, with none of the subject's checks.
func (inv *invocation) runAside(ctx context.Context, s subject, a aside) asideResult {
	inbox, by := nested.NewInbox(), inv.job.criteria(inv.redactor)
	argv, _ := command.AsFunction(a.argv)
	env := slices.Concat(inv.environment(s.settings, a.steps, inbox.Variable(time.Time{})), a.env)
	seen := observation{started: time.Now()}
	seen.Result = inv.Runner.RunAside(ctx, runner.Attempt{Argv: argv, Env: env, Timeout: a.timeout, IdleTimeout: a.idleTimeout, Stdin: a.stdin, Silent: a.silent})
	seen.ended, seen.pastDeadline, seen.reports = time.Now(), inv.outlasts(0), inbox.Collect()

	call := tool.Identify(argv, inv.job.Dir)
	by.mode = config.Run
	result := asideResult{judgement: judge(subject{call: call, settings: s.settings}, (&watch{call: call}).finish(seen, by), by, Attempt{})}
	switch {
	case seen.Err != nil:
		result.why, result.startErr = a.name+" failed: "+seen.Err.Error(), seen.Err
	case seen.Ending == runner.TimedOut:
		result.why = a.name + " was stopped by --deadline"
	default:
		result.why = fmt.Sprintf("%s failed with exit %s", a.name, classify.ExitText(result.ExitCode))
	}
	return result
}
