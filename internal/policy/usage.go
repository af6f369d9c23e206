package policy

import (
	"slices"
	"time"
)

const (
	// mostLimits bounds a record on which many models are named.
	mostLimits = 20
	// shortLimit is waited for even if there is a fallback.
	shortLimit = 5 * time.Minute
)

// Model is the one that an agent's turn uses. It is empty for any other call.
type Model string

// DefaultModel is that of a turn which names none.
const DefaultModel Model = "default"

// UsageLimit is an allowance that is spent until its Span ends.
type UsageLimit struct {
	// Model is empty if the limit holds for all of them.
	Model Model `json:"model,omitempty"`
	Span
}

// Limited records a usage limit. The target is well, so neither its history nor its breakers count it.
func (t Target) Limited(model Model, wait time.Duration, now time.Time) Target {
	t = t.AsOf(now)
	others := without(t.Limits, func(l UsageLimit) bool { return l.Model == model })
	t.Limits = appendBounded(others, UsageLimit{model, spanOf(now, wait)}, mostLimits)
	return t
}

// LimitedFor returns how long a model is still out of allowance.
func (t Target) LimitedFor(model Model, now time.Time) (left time.Duration) {
	for _, limit := range t.Limits {
		if limit.Model == "" || limit.Model == model {
			left = max(left, limit.left(now))
		}
	}
	return left
}

// withoutLimit lifts a model's limit. One that was taken to hold for all models was then the default model's alone.
func (t Target) withoutLimit(model Model) Target {
	if model == "" || len(t.Limits) == 0 {
		return t
	}
	limits := slices.Clone(t.Limits)
	for i := range limits {
		if limits[i].Model == "" {
			limits[i].Model = DefaultModel
		}
	}
	t.Limits = without(limits, func(l UsageLimit) bool { return l.Model == model })
	return t
}
