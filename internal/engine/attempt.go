package engine

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"retryx/internal/policy"
	"retryx/internal/runner"
)

// attempt runs the command once and judges it. It stops the course only for what
// is no failure of the command's, and so is not charged to the Budget.
func (c *course) attempt(ctx context.Context, gate policy.Gate) stop {
	if gate != policy.Pass {
		defer c.holdSlot(ctx)()
	}
	if end := c.runRetryHook(ctx); end.stops() {
		return end
	}
	c.runs++
	result := c.execute(ctx)
	if c.judged.flagRejected && !c.withoutInnerLayer && result.NoRerun == "" {
		c.withoutInnerLayer = true
		c.emit(Event{Kind: Noted, Message: "this acpx has no --prompt-retries; running it without"})
		result = c.execute(ctx)
	}
	if result.Ending != runner.Exited {
		c.cancelAgentTurn(ctx)
	}
	c.outcome.Attempts = append(c.outcome.Attempts, c.judged.Attempt)
	c.emit(Event{Kind: AttemptEnded, Attempt: c.judged.Attempt})
	switch result.Ending {
	case runner.Interrupted:
		c.outcome.Signal = result.Signal
		return stop{reason: Cancelled}
	case runner.ReaderGone:
		return stop{reason: ReaderGone}
	case runner.Broken:
		return stop{reason: OwnError, detail: result.Err.Error()}
	default:
		return stop{}
	}
}

func (c *course) execute(ctx context.Context) runner.Result {
	attempt := Attempt{Number: c.runs, Of: c.settings.MaxRetries + 1, Fallback: !c.primary, Temperature: c.temperature(c.runs)}
	spec := runner.Attempt{
		Env:         c.variables(c.runs),
		Timeout:     c.within(c.settings.Timeout),
		IdleTimeout: c.settings.IdleTimeout,
	}
	watch := c.watch(&spec)
	spec.Argv = c.commandLine(attempt.Temperature)
	c.emit(Event{Kind: AttemptStarted, Attempt: attempt, Command: c.command(spec.Argv)})
	started := time.Now()
	result := c.Runner.Run(ctx, spec)
	attempt.Duration, attempt.Held = time.Since(started), result.Held
	c.judged = c.judge(attempt, result, watch)
	c.judged.started = started
	return result
}

// commandLine returns the arguments as they are run.
func (c *course) commandLine(temperature string) []string {
	argv := c.argv
	if c.part.Argv != nil {
		argv = c.part.Argv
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
func (c *course) temperature(number int) string {
	if !c.settings.EscalateTemp {
		return ""
	}
	share := min(float64(number-1)/float64(max(c.settings.MaxRetries, 1)), 1)
	return strconv.FormatFloat(math.Round(share*100)/100, 'f', -1, 64)
}

// variables tell a command or hook which attempt it is at. Before any failure,
// those that an enclosing retryx has set are removed.
func (c *course) variables(number int) []string {
	env := []string{"RETRYX_ATTEMPT=" + strconv.Itoa(number)}
	if temperature := c.temperature(number); temperature != "" {
		env = append(env, "RETRYX_TEMPERATURE="+temperature)
	}
	if c.last.Class == "" {
		return append(env, "RETRYX_LAST_CLASS", "RETRYX_LAST_CODE", "RETRYX_LAST_EXIT")
	}
	return append(env, "RETRYX_LAST_CLASS="+string(c.last.Class), "RETRYX_LAST_CODE="+string(c.last.Code),
		"RETRYX_LAST_EXIT="+strconv.Itoa(c.last.ExitCode))
}

// cancelAgentTurn stops a session's turn, which would otherwise go on after its
// client has been killed.
func (c *course) cancelAgentTurn(ctx context.Context) {
	const limit = 10 * time.Second
	if c.judged.cannotStart {
		return
	}
	if argv := c.part.Cancel; argv != nil {
		c.Runner.RunAside(context.WithoutCancel(ctx), runner.Attempt{Argv: argv, Timeout: limit})
	}
}
