package policy

import "time"

// BreakerMode says what an open breaker does to an invocation.
type BreakerMode string

// The values of --breaker.
const (
	Share BreakerMode = "share"
	Shed  BreakerMode = "shed"
	Off   BreakerMode = "off"
)

// BreakerState is a breaker as status shows it.
type BreakerState string

// The states. HalfOpen means that a probe is running or due.
const (
	Closed   BreakerState = "closed"
	Open     BreakerState = "open"
	HalfOpen BreakerState = "half_open"
)

const (
	// probeLease, with clockSkew, frees a dead prober's slot within 10 seconds.
	probeLease = 7 * time.Second
	// LeaseRenewal is how often a living prober renews its slot.
	LeaseRenewal = 2 * time.Second
	// outageDivisor spaces shared probes further apart, by this fraction of the outage so far.
	outageDivisor = 30
	// longestNamedWait bounds what one odd answer from a server can do to everyone.
	longestNamedWait = 24 * time.Hour
)

// BreakerRules are one invocation's breaker settings.
type BreakerRules struct {
	Mode      BreakerMode
	Threshold int
	OpenFor   time.Duration
	// Delay is half the least spacing of probes in share mode.
	Delay time.Duration
}

// Breaker records a row of failures. It holds facts only: each invocation
// derives its next probe from its own rules, so modes can share a target.
// The zero value is closed.
type Breaker struct {
	Failures int       `json:"failures,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	OpenedAt time.Time `json:"opened_at,omitzero"`
	// Rest runs from the last failure for its caller's --breaker-open.
	Rest Span `json:"rest,omitzero"`
	// Request and Unreachable describe the last failure.
	Request     Request `json:"request,omitempty"`
	Unreachable bool    `json:"unreachable,omitempty"`
	// NamedWait is the wait that the server asked for, and NamedTo whom it asked.
	NamedWait Span     `json:"named_wait,omitzero"`
	NamedTo   Request  `json:"named_to,omitempty"`
	Prober    Presence `json:"prober,omitzero"`
}

// State returns what status shows.
func (b Breaker) State(now time.Time) BreakerState {
	switch b = b.asOf(now); {
	case !b.open():
		return Closed
	case b.Prober.left(now) == 0 && max(b.Rest.left(now), b.NamedWait.left(now)) > 0:
		return Open
	default:
		return HalfOpen
	}
}

func (b Breaker) open() bool { return !b.OpenedAt.IsZero() }

// forgottenAt is when nothing has touched the breaker for so long that it says
// nothing about the target any more.
func (b Breaker) forgottenAt() time.Time {
	switch {
	case b.Failures == 0:
		return time.Time{}
	case b.open():
		return later(later(b.Rest.Until, b.NamedWait.Until), b.Prober.Until).Add(healthWindow)
	default:
		return b.Rest.From.Add(healthWindow)
	}
}

func (b Breaker) asOf(now time.Time) Breaker {
	if now.After(b.forgottenAt()) || inFuture(b.Rest.From, now) {
		return Breaker{}
	}
	return b
}

// untilProbe returns how long an open breaker allows no probe.
func (b Breaker) untilProbe(call Call, now time.Time) time.Duration {
	if !b.open() {
		return 0
	}
	pause, named := call.Rules.OpenFor, b.NamedWait.left(now)
	if call.Rules.Mode == Share {
		pause = min(2*call.Rules.Delay+b.Rest.From.Sub(b.Since)/outageDivisor, pause)
		if b.NamedTo != call.Request {
			named = min(named, spanOf(b.NamedWait.From, call.Rules.OpenFor).left(now))
		}
	}
	return max(spanOf(b.Rest.From, pause).left(now), named)
}

func (b Breaker) probedByOther(id CallerID, now time.Time) bool {
	return b.Prober.ID != id && b.Prober.left(now) > 0
}

func (b Breaker) leasedTo(id CallerID, now time.Time) Breaker {
	b.Prober = Presence{ID: id, Span: spanOf(now, probeLease)}
	return b
}

func (b Breaker) released(id CallerID) Breaker {
	if b.Prober.ID == id {
		b.Prober = Presence{}
	}
	return b
}

// failed counts a failure. One from an attempt that began before the breaker
// opened does not count, apart from the wait that it names.
func (b Breaker) failed(call Call, failure CallFailure, now time.Time) Breaker {
	if wait := min(failure.RetryAfter, longestNamedWait); wait > b.NamedWait.left(now) {
		b.NamedWait, b.NamedTo = spanOf(now, wait), call.Request
	}
	if failure.Started.Before(b.OpenedAt) && b.Prober.ID != call.ID {
		return b
	}
	if b.Failures++; b.Failures == 1 {
		b.Since = now
	}
	if !b.open() && b.Failures >= call.Rules.Threshold {
		b.OpenedAt = now
	}
	b.Rest, b.Request, b.Unreachable = spanOf(now, call.Rules.OpenFor), call.Request, failure.Unreachable
	return b
}
