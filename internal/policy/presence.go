package policy

import (
	"slices"
	"time"
)

const (
	// mostCallers is how many waiting invocations a target remembers. The only
	// question is whether there is another, so a few are enough.
	mostCallers = 3
	// lateness is how long after its turn is due an invocation still counts as there.
	lateness = time.Second
)

// CallerID tells one invocation from another.
type CallerID string

// Presence says that an invocation is at work on a target for a while.
type Presence struct {
	ID CallerID `json:"id"`
	Span
}

// Awaiting notes that the caller will be back after wait, unless enough others
// are known to be waiting.
func (t Target) Awaiting(call Call, wait time.Duration, now time.Time) Target {
	others := without(t.Callers, func(p Presence) bool { return p.ID == call.ID || p.left(now) == 0 })
	if call.Rules.Mode == Off || t.Breaker.Failures+t.Tools[call.Tool].Failures == 0 || len(others) >= mostCallers {
		return t
	}
	stay := Span{From: now, Until: now.Add(wait).Add(lateness)}
	t.Callers = append(slices.Clip(others), Presence{ID: call.ID, Span: stay})
	return t
}

// Without removes every trace of an invocation that has ended.
func (t Target) Without(call Call) Target {
	t.Callers = without(t.Callers, func(p Presence) bool { return p.ID == call.ID })
	t.Breaker = t.Breaker.released(call.ID)
	return t.withTool(call.Tool, t.Tools[call.Tool].released(call.ID))
}

// Renewed extends the probe slots that the caller holds.
func (t Target) Renewed(call Call, now time.Time) Target {
	return t.leased(call, now, func(b Breaker) bool { return b.Prober.ID == call.ID })
}

func (t Target) leased(call Call, now time.Time, wanted func(Breaker) bool) Target {
	if wanted(t.Breaker) {
		t.Breaker = t.Breaker.leasedTo(call.ID, now)
	}
	if tool := t.Tools[call.Tool]; wanted(tool) {
		t = t.withTool(call.Tool, tool.leasedTo(call.ID, now))
	}
	return t
}

func (t Target) alone(id CallerID) bool {
	return !slices.ContainsFunc(t.Callers, func(p Presence) bool { return p.ID != id })
}
