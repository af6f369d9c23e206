package policy

import (
	"time"

	"retryx/internal/classify"
)

// Failure is a failed attempt, with all that decides what comes next.
type Failure struct {
	Finding classify.Finding
	// Refusal is why the selectors allow no retry, if they do not.
	Refusal Stop
	// Hazard says why a rerun would be blind, NoRerun why it would be
	// impossible, and Retried which inner run has had the retries already.
	Hazard, NoRerun, Retried string
	// LostRace means that a push will be rebased, since someone else pushed first.
	LostRace bool
	// Yields means that a fallback has yet to be tried, which is better than sleeping out a usage limit.
	Yields bool
	Took   time.Duration
}

// Limits are the settings that bound a command's attempts.
type Limits struct {
	MaxRetries, MalformedRetries int
	Backoff                      Backoff
	MaxRetryAfter                time.Duration
	// Deadline is zero for none.
	Deadline time.Time
	// Queued leaves each retry to a later drain.
	Queued bool
	// PollingSince, if set, makes the pauses follow the time waited and not the Backoff.
	PollingSince time.Time
}

// allow reports whether an attempt could begin at a moment.
func (l Limits) allow(moment time.Time) bool { return l.Deadline.IsZero() || moment.Before(l.Deadline) }

// Objection returns why a failure is not retried, however many retries are
// left. malformed counts the attempts with unusable output, this one included.
func (f Failure) Objection(limits Limits, malformed int) Stop {
	named := f.Finding.RetryAfter
	switch {
	case f.Refusal.Stops():
		return f.Refusal
	case f.Hazard != "":
		return Stop{Reason: RerunUnsafe, Detail: f.Hazard}
	case f.NoRerun != "":
		return Stop{Reason: StreamsSpent, Detail: f.NoRerun}
	case (named > limits.MaxRetryAfter || f.Yields && f.Finding.UsageLimit && named > shortLimit) && !limits.Queued:
		return Stop{Reason: WaitTooLong, ComeBack: named}
	case f.Retried != "" && !limits.Queued:
		return Stop{Reason: RetriesSpent, Detail: f.Retried, ComeBack: named}
	case f.Finding.Class == classify.MalformedOutput && malformed > limits.MalformedRetries && malformed <= limits.MaxRetries:
		return Stop{Reason: MalformedSpent}
	default:
		return Stop{}
	}
}

// Next returns the schedule after a failed attempt, or why no attempt follows.
func (s Schedule) Next(f Failure, limits Limits, now time.Time) (Schedule, Stop) {
	named := f.Finding.RetryAfter
	if f.Finding.Class == classify.MalformedOutput {
		s.malformed++
	}
	if f.Finding.Unreachable() {
		s.owed = 0
	}
	if !s.extra {
		s.due = now.Add(s.pause(limits, now))
	}
	s.due, s.took, s.named, s.lastTurn, s.owedSince = later(s.due, now.Add(named)), f.Took, named, now, now
	// A failed probe goes on watching, unless the server named its own wait.
	s.watching = s.watching && s.skipped > 0 && named == 0
	if objection := f.Objection(limits, s.malformed); objection.Stops() {
		return s, objection
	}
	if f.LostRace {
		return s.afterLostRace(limits, now)
	}
	hasTurn := s.Turn <= limits.MaxRetries
	if s.owed > 0 && (!hasTurn || !limits.allow(s.due.Add(s.debt(s.owed)))) && limits.allow(now.Add(named)) {
		s.makeUpAt = now.Add(max(named, limits.Backoff.Wait(s.Runs, s.jitter)))
		if hasTurn || !limits.allow(s.makeUpAt.Add(s.debt(s.owed))) {
			s.makeUpAt = now.Add(named)
		}
		return s, Stop{}
	}
	switch {
	case limits.Queued && f.Finding.UsageLimit:
		return s, Stop{Reason: UsageLimited, ComeBack: s.due.Sub(now)}
	case !hasTurn:
		return s, Stop{Reason: RetriesSpent, ComeBack: named}
	case limits.Queued:
		return s, Stop{Reason: Requeued, ComeBack: s.due.Sub(now)}
	case !limits.allow(s.due):
		return s, Stop{Reason: PastDeadline, ComeBack: named}
	default:
		return s, Stop{}
	}
}

// pause returns the wait that follows the present turn.
func (s Schedule) pause(limits Limits, now time.Time) time.Duration {
	const share, shortest, longest = 20, 25 * time.Millisecond, 5 * time.Second
	if limits.PollingSince.IsZero() {
		return limits.Backoff.Wait(s.Turn, s.jitter)
	}
	pause := min(now.Sub(limits.PollingSince)/share, longest)
	if !limits.Deadline.IsZero() {
		// The last poll comes just before the deadline.
		pause = min(pause, limits.Deadline.Sub(now)/2)
	}
	return max(pause, shortest)
}
