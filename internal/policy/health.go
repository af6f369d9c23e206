package policy

import (
	"slices"
	"time"

	"retryx/internal/classify"
)

// Health sums up a target's unrecovered failures.
type Health string

// The grades of health.
const (
	Healthy  Health = "healthy"
	Degraded Health = "degraded"
	Failing  Health = "failing"
)

// Adaptation is the change to built-in settings that recent failures call for.
type Adaptation string

// The adaptations. The zero value is none.
const (
	LongerDelay  Adaptation = "longer_delay"
	FewerRetries Adaptation = "fewer_retries"
)

const (
	healthWindow     = 5 * time.Minute
	failingFrom      = 4
	adaptationWindow = 10 * time.Minute
	adaptFrom        = 4
	// historyPerTarget keeps the record small, as every waiting invocation reads it.
	historyPerTarget = 100
	recoveriesKept   = 10
)

// PastFailure is one transient failure in a target's history.
type PastFailure struct {
	At        time.Time      `json:"at"`
	Class     classify.Class `json:"class"`
	Recovered bool           `json:"recovered,omitempty"`
}

// Recovery is an outage that has ended.
type Recovery struct {
	FailedAt time.Time `json:"failed_at"`
	At       time.Time `json:"at"`
}

// Took returns the outage's length.
func (r Recovery) Took() time.Duration { return max(0, r.At.Sub(r.FailedAt)) }

// Unrecovered counts the recent failures that no success has followed.
func (t Target) Unrecovered(now time.Time) int {
	return len(without(t.recent(healthWindow, now), func(f PastFailure) bool { return f.Recovered }))
}

// Health grades the target.
func (t Target) Health(now time.Time) Health {
	switch failures := t.Unrecovered(now); {
	case failures == 0:
		return Healthy
	case failures < failingFrom:
		return Degraded
	default:
		return Failing
	}
}

// Adaptation derives a change of settings from what most recent failures were.
func (t Target) Adaptation(now time.Time) Adaptation {
	recent := t.recent(adaptationWindow, now)
	mostly := func(class classify.Class) bool {
		others := without(recent, func(f PastFailure) bool { return f.Class == class })
		return len(recent) >= adaptFrom && 2*len(others) < len(recent)
	}
	switch {
	case mostly(classify.RateLimit):
		return LongerDelay
	case mostly(classify.Timeout):
		return FewerRetries
	default:
		return ""
	}
}

// Delay returns the first wait, adapted.
func (a Adaptation) Delay(delay time.Duration) time.Duration {
	if a == LongerDelay {
		return delay + delay/2
	}
	return delay
}

// Retries returns the number of retries, adapted.
func (a Adaptation) Retries(retries int) int {
	if a == FewerRetries && retries > 2 {
		return retries - 1
	}
	return retries
}

func (t Target) recent(window time.Duration, now time.Time) []PastFailure {
	return without(t.History, func(f PastFailure) bool { return spanOf(f.At, window).left(now) == 0 })
}

func (t Target) recovered(now time.Time) Target {
	first := slices.IndexFunc(t.History, func(f PastFailure) bool { return !f.Recovered })
	if first < 0 {
		return t
	}
	recovery := Recovery{FailedAt: t.History[first].At, At: now}
	// A long outage outgrows the history, but not the breaker.
	if since := t.Breaker.Since; !since.IsZero() && since.Before(recovery.FailedAt) {
		recovery.FailedAt = since
	}
	t.Recoveries = appendBounded(t.Recoveries, recovery, recoveriesKept)
	t.History = slices.Clone(t.History)
	for i := range t.History {
		t.History[i].Recovered = true
	}
	return t
}

func (t Target) recoveredAt() time.Time {
	if len(t.Recoveries) == 0 {
		return time.Time{}
	}
	return t.Recoveries[len(t.Recoveries)-1].At
}

func appendBounded[T any](items []T, item T, most int) []T {
	return append(slices.Clip(items[max(0, len(items)-most+1):]), item)
}
