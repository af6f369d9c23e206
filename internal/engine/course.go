package engine

import (
	"context"
	"sync"
	"time"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/state"
	"retryx/internal/tool"
)

// course is the attempts at one command: the job's own, or a fallback.
type course struct {
	*invocation
	argv    []string
	primary bool
	program tool.Call
	// tool is worked out on demand, as most runs never store it.
	tool func() policy.Tool

	target policy.TargetName
	// lookupDue means that finding the target takes a process, not yet run.
	lookupDue bool
	// learnt means that the target's history has been read, for adaptation.
	learnt     bool
	adaptation policy.Adaptation
	health     policy.Health
	settings   *config.Settings

	runs, malformed int
	// owed counts the skipped turns that have not been made up.
	owed int
	// ownExit is the last failing exit code that the command gave itself.
	ownExit int
	// withoutInnerLayer is set once acpx has rejected --prompt-retries.
	withoutInnerLayer bool
	// signedIn means that the target's record may name this invocation.
	signedIn bool
	judged   judgement
	part     tool.Attempt
	end      stop
}

// stop is why a course ends.
type stop struct {
	reason   Reason
	detail   string
	comeBack time.Duration
	// budget is the one that blocked the run.
	budget policy.Budget
}

func (s stop) stops() bool { return s.reason != "" }

func (inv *invocation) newCourse(argv []string, primary bool) *course {
	c := &course{invocation: inv, argv: argv, primary: primary, program: tool.Identify(argv, inv.job.Dir)}
	c.tool = sync.OnceValue(func() policy.Tool { return tool.Identify(c.redactor.Args(argv), inv.job.Dir).Label() })
	if base := inv.job.Config.Base(); primary {
		c.program, c.target = c.program.As(base.Tool), StoredName(inv.redactor, base.Target)
	}
	if c.target == "" {
		c.target, c.lookupDue = c.program.Target(), c.program.Lookup() != nil
	}
	if inv.job.Queued != nil {
		c.runs = inv.job.Queued.Runs
	}
	c.resolve()
	return c
}

// resolve brings the settings up to date with what is now known.
func (c *course) resolve() {
	code := c.judged.Finding.Code
	if c.judged.Number == 0 && c.job.Queued != nil && c.primary {
		code = c.job.Queued.Last.Code
	}
	c.settings = c.job.Config.Resolve(config.Situation{
		Defaults: c.program.Tool.Defaults, Target: c.target, Code: code, Adaptation: c.adaptation, Queued: c.job.Queued != nil,
	})
}

// findTargetIfNeeded spares a run the look-up while the answer cannot matter,
// which is until it fails or some target is in trouble.
func (c *course) findTargetIfNeeded(ctx context.Context) {
	if c.lookupDue && (c.job.Config.NeedsTargetFirst() || c.Store.Troubled(ctx)) {
		c.findTarget(ctx)
	}
}

func (c *course) findTarget(ctx context.Context) {
	if c.lookupDue {
		c.lookupDue = false
		c.target = c.program.Lookup()(ctx)
		c.resolve()
	}
}

// learn reads the target's history once, before this course adds to it, so that
// its settings do not shift under it.
func (c *course) learn(ctx context.Context) {
	if c.findTarget(ctx); c.learnt || c.target == "" {
		return
	}
	c.learnt = true
	c.updateTarget(ctx, func(t policy.Target, now time.Time) policy.Target {
		c.adaptation, c.health = t.Adaptation(now), t.Health(now)
		return t
	})
	c.resolve()
}

func (c *course) call() policy.Call {
	return policy.Call{ID: c.id, Tool: c.tool(), Rules: c.settings.Breaker}
}

// callOn is call for the steps of a successful run, which add no tool breaker.
// The tool cannot matter where t has none, and naming it takes time.
func (c *course) callOn(t policy.Target) policy.Call {
	if len(t.Tools) == 0 {
		return policy.Call{ID: c.id, Rules: c.settings.Breaker}
	}
	return c.call()
}

func (c *course) updateTarget(ctx context.Context, change func(policy.Target, time.Time) policy.Target) {
	c.Store.Update(ctx, state.Scope{Target: c.target}, func(records *state.Records, now time.Time) {
		records.Target = change(records.Target, now)
	})
}

// signOut frees a probe slot or a place among the waiting, even when cancelled.
func (c *course) signOut(ctx context.Context) {
	if !c.signedIn {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	c.updateTarget(ctx, func(t policy.Target, _ time.Time) policy.Target { return t.Without(c.call()) })
}

// outOfReach reports whether the course ended because its target cannot serve it now.
func (c *course) outOfReach() bool {
	return c.end.reason == BreakerOpen || c.judged.Finding.Class.Verdict() == classify.Transient
}
