package policy

import "time"

// mostLostRaces is how often a push is rebased and made again, apart from its other retries.
const mostLostRaces = 100

// afterLostRace gives the turn back: someone else got through, so the server works.
// The waits only spread the pushes out. They are wholly random, and grow with the
// length of an attempt, since only one push can succeed in that time.
func (s Schedule) afterLostRace(limits Limits, now time.Time) (Schedule, Stop) {
	const longest = 5 * time.Second
	delay := max(min(limits.Backoff.Delay, 100*time.Millisecond), s.took)
	quick := Backoff{Delay: delay, Multiplier: 1.3, Ceiling: min(8*delay, longest, limits.Backoff.Ceiling), Jitter: 1}
	if s.races++; !s.extra {
		s.Turn--
	}
	s.due, s.makeUpAt, s.watching = now.Add(quick.Wait(s.races, s.jitter)), time.Time{}, false
	switch {
	case s.races > max(mostLostRaces, limits.MaxRetries):
		return s, Stop{Reason: RetriesSpent}
	case !limits.allow(s.due):
		return s, Stop{Reason: PastDeadline}
	}
	return s, Stop{}
}
