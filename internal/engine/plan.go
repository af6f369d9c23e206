package engine

import (
	"context"
	"math"
	"slices"
	"time"

	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

// shownWaits is how many waits a Plan lists.
const shownWaits = 12

// Plan is what a run would do if every attempt failed.
type Plan struct {
	Key      policy.Key
	Settings []config.Assignment
	Fixes    []config.Fix
	// Courses are the command's, then its fallbacks'.
	Courses []CoursePlan
	// WorstSeconds is the longest that the run could take, and may be infinite.
	WorstSeconds float64
}

// CoursePlan is the worst case for one command.
type CoursePlan struct {
	Command    Command
	Target     policy.TargetName
	Health     policy.Health
	Adaptation policy.Adaptation
	// Attempts may be policy.Unlimited.
	Attempts int
	// Prompts is how often acpx may send the prompt in each attempt, or 0 for another command.
	Prompts      int
	Temperatures []string
	// Waits are the first few, each as its least and its most.
	Waits [][2]time.Duration
	// WaitSeconds is the most for all waits, and AttemptSeconds for one attempt. Either may be infinite.
	WaitSeconds, AttemptSeconds float64
}

// Plan works out a job without running it.
func (e Engine) Plan(ctx context.Context, job Job) Plan {
	inv := e.begin(job)
	primary := inv.newCourse(job.Argv, true)
	plan := Plan{Key: inv.outcome.Key, Courses: []CoursePlan{primary.plan(ctx)}}
	for _, argv := range primary.settings.Fallbacks {
		plan.Courses = append(plan.Courses, inv.newCourse(argv, false).plan(ctx))
	}
	for _, course := range plan.Courses {
		plan.WorstSeconds += course.WaitSeconds + float64(course.Attempts)*course.AttemptSeconds
	}
	if deadline := primary.settings.Deadline; deadline > 0 {
		plan.WorstSeconds = min(plan.WorstSeconds, deadline.Seconds())
	}
	plan.Settings = inv.masked(primary.settings.Explain())
	for _, fix := range job.Config.Fixes() {
		fix.Layer = inv.masked(fix.Layer)
		plan.Fixes = append(plan.Fixes, fix)
	}
	return plan
}

func (inv *invocation) masked(settings []config.Assignment) []config.Assignment {
	settings = slices.Clone(settings)
	for i, setting := range settings {
		settings[i].Values = inv.redactor.Args(setting.Values)
		if setting.Name == config.State {
			settings[i].Values = []string{inv.job.Config.Base().State.String()}
		}
	}
	return settings
}

func (c *course) plan(ctx context.Context) CoursePlan {
	c.learn(ctx)
	s := c.settings
	c.part = c.program.Begin(tool.Setup{PromptRetries: s.PromptRetries, DryRun: true})
	plan := CoursePlan{
		Command: c.command(c.commandLine(c.temperature(1))), Target: c.target, Health: c.health, Adaptation: c.adaptation,
		Attempts: min(s.MaxRetries+1, s.Budget.Attempts), AttemptSeconds: math.Inf(1),
	}
	for number := 1; number <= min(plan.Attempts, shownWaits+1); number++ {
		if number < plan.Attempts && number <= shownWaits {
			plan.Waits = append(plan.Waits, [2]time.Duration{s.Backoff.Wait(number, 0), s.Backoff.Wait(number, 1)})
		}
		if s.EscalateTemp {
			plan.Temperatures = append(plan.Temperatures, c.temperature(number))
		}
	}
	plan.WaitSeconds = s.Backoff.MostSeconds(plan.Attempts - 1)
	if plan.Attempts == policy.Unlimited {
		plan.WaitSeconds = math.Inf(1)
	}
	if plan.Prompts = c.part.Prompts; c.part.LongestSeconds > 0 {
		plan.AttemptSeconds = c.part.LongestSeconds
	}
	if s.Timeout > 0 {
		plan.AttemptSeconds = min(plan.AttemptSeconds, s.Timeout.Seconds())
	}
	return plan
}
