package engine

import (
	"context"
	"sync"
	"time"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/redact"
	"retryx/internal/state"
	"retryx/internal/tool"
)

// subject is a command to be retried, the job's own or a fallback, and what is known of it so far.
type subject struct {
	call       *tool.Call
	isFallback bool
	// isString means that it was given as a string, so that its steps are on.
	isString bool
	shims    Shims
	// yields means that a fallback has yet to be tried.
	yields bool
	// label names the tool with its secrets masked, which takes time, so it is worked out on demand.
	label  func() policy.Tool
	target policy.TargetName
	// lookup, if set, finds the target by running a process.
	lookup func(context.Context) policy.TargetName
	// health is set once the target's history has been read.
	health     policy.Health
	adaptation policy.Adaptation
	// code is that of the latest failure.
	code     classify.Code
	settings *config.Settings
}

// subject returns the job's own command.
func (j Job) subject(redactor *redact.Redactor) subject {
	s, base := j.identify(j.Argv, redactor), j.Config.Base()
	if s.call, s.isString = new(s.call.As(base.Tool)), j.FromString; j.Queued != nil {
		s.code = j.Queued.Last.Code
	}
	return s.aimedAt(StoredName(redactor, base.Target)).resolved(j.Config)
}

func (j Job) fallback(argv []string, redactor *redact.Redactor) subject {
	s := j.identify(argv, redactor)
	s.isFallback, s.isString = true, true
	return s.aimedAt("").resolved(j.Config)
}

func (j Job) identify(argv []string, redactor *redact.Redactor) subject {
	call := tool.Identify(argv, j.Dir)
	if j.Config.Base().Extract != "" {
		call = call.AsLastAgent()
	}
	return subject{call: &call, shims: j.Shims, label: sync.OnceValue(func() policy.Tool {
		if call.IsKnown() {
			return call.Label()
		}
		// A secret is no longer recognised once it has been cut out of its line and put in lower case.
		return tool.Identify(redactor.Args(argv), j.Dir).Label()
	})}
}

// effect says whether the command is safe to repeat, as far as its words tell.
func (s subject) effect() tool.Effect {
	if !s.isString || s.settings.NoSteps {
		return s.call.EffectWithin(nil)
	}
	return s.call.EffectWithin(s.shims.has)
}

// aimedAt gives the subject a target: the named one, or else its own.
func (s subject) aimedAt(named policy.TargetName) subject {
	if s.target = named; named == "" {
		s.target, s.lookup = s.call.Target(), s.call.Lookup()
	}
	return s
}

// resolved brings the settings up to date with what is known.
func (s subject) resolved(resolver *config.Resolver) subject {
	s.settings = resolver.Resolve(config.Situation{Call: *s.call, Target: s.target, Code: s.code, Adaptation: s.adaptation})
	return s
}

func (s subject) located(ctx context.Context) subject {
	if s.lookup != nil {
		s.target, s.lookup = s.lookup(ctx), nil
	}
	return s
}

// locatedIfNeeded spares a run the look-up while the answer cannot matter,
// which is until it fails or some target is in trouble.
func (inv *invocation) locatedIfNeeded(ctx context.Context, s subject) subject {
	if s.lookup != nil && (inv.job.Config.NeedsTargetFirst() || inv.Store.Troubled(ctx)) {
		return s.located(ctx).resolved(inv.job.Config)
	}
	return s
}

// informed finds the target and reads its history. It does so once, before
// this run adds to that history, so that the settings do not shift under it.
func (s subject) informed(ctx context.Context, store Store, resolver *config.Resolver) subject {
	if s = s.located(ctx); s.health == "" && s.target != "" {
		store.Update(ctx, state.Scope{Target: s.target}, func(records *state.Records, now time.Time) {
			s.adaptation, s.health = records.Target.Adaptation(now), records.Target.Health(now)
		})
	}
	return s.resolved(resolver)
}

// limits returns what bounds the attempts at a subject.
func (inv *invocation) limits(s *config.Settings) policy.Limits {
	limits := limitsOf(s)
	limits.Deadline, limits.Queued = inv.Deadline, inv.mode == config.Queued
	if inv.mode == config.Wait {
		limits.PollingSince = inv.started
	}
	return limits
}

func limitsOf(s *config.Settings) policy.Limits {
	return policy.Limits{MaxRetries: s.MaxRetries, MalformedRetries: s.MalformedRetries, Backoff: s.Backoff, MaxRetryAfter: s.MaxRetryAfter}
}
