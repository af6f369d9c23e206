package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/redact"
	"retryx/internal/tool"
)

// shownWaits is how many waits a Plan lists.
const shownWaits = 12

// Plan is what a run would do if every attempt failed.
type Plan struct {
	Key      policy.Key
	Settings []config.Assignment
	Fixes    []config.Fix
	// Commands are the command's, then its fallbacks'.
	Commands []CommandPlan
	// WorstSeconds is the longest that the run could take, and may be infinite.
	WorstSeconds float64
}

// CommandPlan is the worst case for one command.
type CommandPlan struct {
	Command    Command
	Program    command.Name
	Target     policy.TargetName
	Health     policy.Health
	Adaptation policy.Adaptation
	// Attempts may be policy.Unlimited.
	Attempts int
	// Prompts is how often an agent may be sent the prompt in each attempt, or 0 for another command.
	Prompts      int
	Temperatures []string
	// Waits are the first few, each as its least and its most.
	Waits [][2]time.Duration
	// WaitSeconds is the most for all waits, and AttemptSeconds for one attempt. Either may be infinite.
	WaitSeconds, AttemptSeconds float64
}

// PlanOf works out a job without running it.
func PlanOf(ctx context.Context, job Job, store Store) Plan {
	redactor := job.redactor()
	primary := job.subject(redactor).informed(ctx, store, job.Config)
	plan := Plan{Key: job.key(redactor), Commands: []CommandPlan{planOf(primary, redactor)}}
	for _, argv := range primary.settings.Fallbacks {
		plan.Commands = append(plan.Commands, planOf(job.fallback(argv, redactor).informed(ctx, store, job.Config), redactor))
	}
	for _, one := range plan.Commands {
		plan.WorstSeconds += one.WaitSeconds + float64(one.Attempts)*one.AttemptSeconds
	}
	if deadline := primary.settings.Deadline; deadline > 0 {
		plan.WorstSeconds = min(plan.WorstSeconds, deadline.Seconds())
	}
	plan.Settings = masked(primary.settings.Explain(), job, redactor)
	for _, fix := range job.Config.Fixes() {
		fix.Layer = masked(fix.Layer, job, redactor)
		plan.Fixes = append(plan.Fixes, fix)
	}
	return plan
}

func masked(settings []config.Assignment, job Job, redactor *redact.Redactor) []config.Assignment {
	settings = slices.Clone(settings)
	for i, setting := range settings {
		settings[i].Values = redactor.Args(setting.Values)
		if setting.Name == config.State {
			settings[i].Values = []string{job.Config.Base().State.String()}
		}
	}
	return settings
}

func planOf(of subject, redactor *redact.Redactor) CommandPlan {
	s := of.settings
	part := of.call.Begin(tool.Setup{PromptRetries: s.PromptRetries, DryRun: true, WholeFormat: s.Extract != ""})
	plan := CommandPlan{
		Command: Command{commandLine(of.call, part, temperature(s, 1)), redactor}, Program: of.call.Name, Target: of.target, Health: of.health, Adaptation: of.adaptation,
		Attempts: min(s.MaxRetries+1, s.Budget.Attempts), Prompts: part.Prompts, AttemptSeconds: cmp.Or(part.LongestSeconds, math.Inf(1)),
	}
	for number := 1; number <= min(plan.Attempts, shownWaits+1); number++ {
		if number < plan.Attempts && number <= shownWaits {
			plan.Waits = append(plan.Waits, [2]time.Duration{s.Backoff.Wait(number, 0), s.Backoff.Wait(number, 1)})
		}
		if s.EscalateTemp {
			plan.Temperatures = append(plan.Temperatures, temperature(s, number))
		}
	}
	plan.WaitSeconds = s.Backoff.MostSeconds(plan.Attempts - 1)
	if plan.Attempts == policy.Unlimited {
		plan.WaitSeconds = math.Inf(1)
	}
	if s.Timeout > 0 {
		plan.AttemptSeconds = min(plan.AttemptSeconds, s.Timeout.Seconds())
	}
	return plan
}
