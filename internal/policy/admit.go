package policy

import "time"

// Gate is the breakers' answer to an attempt that is due.
type Gate int

// The answers.
const (
	// Pass runs the command with no probe slot.
	Pass Gate = iota
	// ProbeByCommand runs the command, holding the probe slot.
	ProbeByCommand
	// ProbeTarget holds the slot, and may use --probe in place of the command.
	ProbeTarget
	// SkipTurn backs off without running.
	SkipTurn
	// Refuse ends the invocation without running.
	Refuse
)

// urgency is how far a shared breaker may hold an attempt back.
type urgency int

const (
	// regular is a turn that may be skipped, unless its invocation has the target to itself.
	regular urgency = iota
	// mustRun is never skipped.
	mustRun
	// early runs only as the probe, or once the breaker has closed.
	early
)

// admit decides an attempt.
func (t Target) admit(call Call, urgency urgency, now time.Time) (Target, Gate) {
	current := t.AsOf(now)
	if !current.Stops(call, now) {
		return t, Pass
	}
	busy := current.Breaker.probedByOther(call.ID, now) || current.Tools[call.Tool].probedByOther(call.ID, now)
	entitled := call.Rules.Mode == Share && (urgency == mustRun || urgency == regular && !busy && current.alone(call.ID))
	due := !busy && current.UntilProbe(call, now) == 0
	switch {
	case entitled && busy:
		return t, Pass
	case !entitled && due && current.Breaker.open():
		return current.leased(call, now, Breaker.open), ProbeTarget
	case entitled, due:
		return current.leased(call, now, Breaker.open), ProbeByCommand
	case call.Rules.Mode == Shed:
		return t, Refuse
	default:
		return t, SkipTurn
	}
}

// Stops reports whether a breaker is open for the caller.
func (t Target) Stops(call Call, now time.Time) bool {
	return call.Rules.Mode != Off && (t.Breaker.asOf(now).open() || t.Tools[call.Tool].asOf(now).open())
}

// UntilProbe returns how long it is until the caller's breakers allow a probe.
func (t Target) UntilProbe(call Call, now time.Time) time.Duration {
	return max(t.Breaker.asOf(now).untilProbe(call, now), t.Tools[call.Tool].asOf(now).untilProbe(call, now))
}

// failedFor reports whether an attempt has failed since a moment in a way that
// the caller's would have too.
func (t Target) failedFor(call Call, since time.Time) bool {
	answers := func(b Breaker) bool {
		return b.Rest.From.After(since) && (b.Unreachable || b.Request != "" && b.Request == call.Request)
	}
	return answers(t.Breaker) || answers(t.Tools[call.Tool])
}

// NextLook returns how long an invocation that skipped a turn sleeps before it
// looks at the breaker again. Little can change before the next probe, and the
// random part spreads the herd when the breaker has closed.
func NextLook(untilProbe time.Duration, random float64) time.Duration {
	const longest, least, spread = time.Second, 40 * time.Millisecond, 160 * time.Millisecond
	return min(untilProbe, longest) + least + time.Duration(random*float64(spread))
}
