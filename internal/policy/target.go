package policy

import (
	"maps"
	"slices"
	"time"

	"retryx/internal/classify"
)

const (
	targetLife = 24 * time.Hour
	// mostTools bounds a record that many different commands time out on.
	mostTools = 100
)

// TargetName is a host, an agent, or what --target said.
type TargetName string

// Tool is a program with its subcommand: "git push".
type Tool string

// Target is what invocations have learnt about one target.
type Target struct {
	Breaker Breaker `json:"breaker,omitzero"`
	// Tools count timeouts, so that one slow tool never stops its siblings.
	Tools      map[Tool]Breaker `json:"tools,omitempty"`
	Callers    []Presence       `json:"callers,omitempty"`
	History    []PastFailure    `json:"history,omitempty"`
	Recoveries []Recovery       `json:"recoveries,omitempty"`
	Limits     []UsageLimit     `json:"limits,omitempty"`
}

// Request is a hash that is the same for the same command in the same folder.
type Request string

// Call is one invocation's use of a target.
type Call struct {
	ID      CallerID
	Tool    Tool
	Request Request
	Model   Model
	Rules   BreakerRules
}

// CallFailure is a failed attempt, as its target sees it.
type CallFailure struct {
	Class       classify.Class
	Started     time.Time
	RetryAfter  time.Duration
	Unreachable bool
}

// Failed records a failure in the history and in the breaker it counts against.
// A probe that fails reopens its breaker, unless the fault is the command's own.
func (t Target) Failed(call Call, failure CallFailure, now time.Time) Target {
	t = t.AsOf(now)
	if failure.Class.Verdict() == classify.Transient {
		t.History = appendBounded(t.History, PastFailure{At: now, Class: failure.Class}, historyPerTarget)
	}
	if call.Rules.Mode == Off {
		return t
	}
	current := !failure.Started.Before(t.recoveredAt())
	count := func(b Breaker, classes ...classify.Class) Breaker {
		failedProbe := b.Prober.ID == call.ID && failure.Class.Verdict() != classify.Permanent
		if failedProbe || current && slices.Contains(classes, failure.Class) {
			b = b.failed(call, failure, now)
		}
		return b.released(call.ID)
	}
	t.Breaker = count(t.Breaker, classify.Network, classify.ServerError, classify.RateLimit)
	return t.withTool(call.Tool, count(t.Tools[call.Tool], classify.Timeout))
}

// Succeeded closes the target's breaker and the tool's, and records the recovery.
func (t Target) Succeeded(call Call, now time.Time) Target {
	return t.Reachable(now).withTool(call.Tool, Breaker{}).withoutLimit(call.Model).Without(call)
}

// Reachable closes the target's own breaker, as a passing --probe does.
func (t Target) Reachable(now time.Time) Target {
	t = t.AsOf(now).recovered(now)
	t.Breaker = Breaker{}
	return t
}

// AsOf drops what has lapsed, and what a clock that jumped back put in the future.
func (t Target) AsOf(now time.Time) Target {
	t.Breaker = t.Breaker.asOf(now)
	for tool, breaker := range t.Tools {
		t = t.withTool(tool, breaker.asOf(now))
	}
	t.Callers = without(t.Callers, func(p Presence) bool { return p.left(now) == 0 })
	t.History = without(t.History, func(f PastFailure) bool { return inFuture(f.At, now) })
	t.Limits = without(t.Limits, func(l UsageLimit) bool { return l.left(now) == 0 })
	t.Recoveries = without(t.Recoveries, func(r Recovery) bool { return inFuture(r.At, now) })
	return t
}

// TroubledUntil returns when the target will count as healthy if nothing more happens.
func (t Target) TroubledUntil() time.Time {
	until := t.Breaker.forgottenAt()
	for _, breaker := range t.Tools {
		until = later(until, breaker.forgottenAt())
	}
	for _, limit := range t.Limits {
		until = later(until, limit.Until)
	}
	if n := len(t.History); n > 0 && !t.History[n-1].Recovered {
		until = later(until, t.History[n-1].At.Add(healthWindow))
	}
	return until
}

// Expiry returns when the record is forgotten.
func (t Target) Expiry() time.Time {
	if n := len(t.History); n > 0 {
		return later(t.TroubledUntil(), t.History[n-1].At.Add(targetLife))
	}
	return t.TroubledUntil()
}

// IsZero reports whether there is nothing to keep.
func (t Target) IsZero() bool { return t.Expiry().IsZero() }

func (t Target) withTool(tool Tool, breaker Breaker) Target {
	old, known := t.Tools[tool]
	if old == breaker || !known && len(t.Tools) >= mostTools {
		return t
	}
	tools := map[Tool]Breaker{}
	maps.Copy(tools, t.Tools)
	if tools[tool] = breaker; breaker == (Breaker{}) {
		delete(tools, tool)
	}
	t.Tools = tools
	return t
}

// without is slices.DeleteFunc that leaves its argument alone.
func without[T any](items []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(items, drop) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), drop)
}
