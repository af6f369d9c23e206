package policy

import "time"

// Schedule is where one command stands among its turns. Regular turns come when
// they would without a breaker. An open breaker may skip one, which is then
// owed: an extra attempt makes it up, at the latest before the command gives up.
type Schedule struct {
	// Turn counts the regular turns that have come, and Runs the attempts.
	Turn, Runs       int
	malformed, races int
	// due is when the next regular turn comes, and jitter is drawn for the pause before it.
	due    time.Time
	jitter float64
	// skipped counts the turns that an extra attempt may still use, and owed
	// those of them that no failed probe has answered for.
	skipped, owed       int
	lastTurn, owedSince time.Time
	// makeUpAt, if set, is when an extra attempt must run.
	makeUpAt time.Time
	// watching means that an extra attempt runs as soon as the breaker allows.
	watching bool
	// extra means that the present attempt is not a regular turn.
	extra bool
	// took and named are the last attempt's length and the wait that it named.
	took, named time.Duration
}

// Resumed returns the schedule of a command that has run so many times before.
func Resumed(runs int) Schedule { return Schedule{Turn: runs, Runs: runs} }

// Until returns how long it is until an attempt is due.
func (s Schedule) Until(now time.Time) time.Duration {
	if !s.makeUpAt.IsZero() {
		return max(0, s.makeUpAt.Sub(now))
	}
	return max(0, s.due.Sub(now))
}

// Watching reports whether the breakers are worth asking before an attempt is due.
func (s Schedule) Watching() bool { return s.watching && s.makeUpAt.IsZero() }

// Ask puts an attempt to the target's breakers, and returns what follows from
// their answer. random is in [0, 1].
func (s Schedule) Ask(target Target, call Call, limits Limits, random float64, now time.Time) (Schedule, Target, Gate) {
	if target.failedFor(call, s.lastTurn) {
		s.owed = 0
	}
	if s.extra = !s.makeUpAt.IsZero() || s.watching && now.Before(s.due); !s.extra {
		s.Turn, s.jitter = s.Turn+1, random
	}
	// A skipped turn lasts as long as a failed one, so that the later turns keep their times.
	next := now.Add(s.took + max(s.pause(limits, now), s.named))
	target, gate := target.admit(call, s.urgency(call.Rules, limits, next, now), now)
	switch {
	case gate == Refuse, gate == SkipTurn && s.extra:
		return s, target, gate
	case gate == SkipTurn:
		if s.owed == 0 {
			s.owedSince = now
		}
		s.skipped, s.owed, s.due, s.lastTurn, s.watching = s.skipped+1, s.owed+1, next, now, true
		return s, target.Awaiting(call, next.Sub(now), now), gate
	case s.extra:
		s.skipped, s.owed, s.makeUpAt = s.skipped-1, max(s.owed-1, 0), time.Time{}
	}
	s.Runs, s.watching = s.Runs+1, gate != Pass
	return s, target, gate
}

func (s Schedule) urgency(rules BreakerRules, limits Limits, next, now time.Time) urgency {
	switch {
	case s.Runs == 0, limits.Queued, !s.makeUpAt.IsZero(), s.owed > 0 && now.Sub(s.owedSince) >= rules.OpenFor:
		return mustRun
	case s.extra:
		return early
	case s.Turn > limits.MaxRetries, !limits.allow(next.Add(s.debt(s.owed + 1))):
		return mustRun
	default:
		return regular
	}
}

// debt is the time that it takes to make up so many turns.
func (s Schedule) debt(turns int) time.Duration {
	return time.Duration(turns)*(s.took+s.named) + lateness
}
