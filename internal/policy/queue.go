package policy

import (
	"cmp"
	"time"

	"retryx/internal/classify"
)

// ItemStatus is how far a queued command has come.
type ItemStatus string

// The statuses. The first two are live, the others finished.
const (
	Pending         ItemStatus = "pending"
	Retrying        ItemStatus = "retrying"
	Succeeded       ItemStatus = "succeeded"
	FailedPermanent ItemStatus = "failed_permanent"
)

const (
	// QueueCeiling is the longest wait between an item's runs, unless a server names more.
	QueueCeiling = 5 * time.Minute
	finishedLife = time.Hour
)

// LastFailure is what the next attempt, and the user, are told about the one before.
type LastFailure struct {
	Class    classify.Class `json:"class"`
	Code     classify.Code  `json:"code"`
	ExitCode int            `json:"exit_code"`
	Evidence string         `json:"evidence"`
}

// Progress is the part of a queue item that changes.
type Progress struct {
	Status   ItemStatus `json:"status"`
	Priority int        `json:"priority"`
	AddedAt  time.Time  `json:"added_at"`
	// Runs counts executions by drainers, and Repeats the times it was added again.
	Runs    int `json:"runs"`
	Repeats int `json:"repeats"`
	// Wait is the time until the next run.
	Wait       Span        `json:"wait"`
	FinishedAt time.Time   `json:"finished_at,omitzero"`
	Last       LastFailure `json:"last_failure,omitzero"`
}

// RunResult is how one run of a queue item ended.
type RunResult struct {
	// Failure is zero for a success.
	Failure LastFailure
	// Again means that it is to be run again after Wait.
	Again bool
	Wait  time.Duration
	// Ran is false if a breaker or a usage limit kept it from running.
	Ran bool
	// Limited means that it waits for a usage limit, which uses up none of its attempts.
	Limited bool
}

// NewProgress starts an item that is ready after wait.
func NewProgress(priority int, wait time.Duration, last LastFailure, now time.Time) Progress {
	return Progress{Status: Pending, Priority: priority, AddedAt: now, Wait: spanOf(now, wait), Last: last}
}

// Repeated merges a new request for the same work into a live item, which keeps
// its place in line or gains a better one.
func (p Progress) Repeated(request Progress, now time.Time) Progress {
	p.Repeats++
	p.Priority = min(p.Priority, request.Priority)
	p.Last = cmp.Or(request.Last, p.Last)
	// A plain add makes the item ready; deferring it again never puts it off.
	if request.UntilReady(now) < p.UntilReady(now) || request.Last.Class == classify.RateLimit {
		p.Wait = request.Wait
	}
	return p
}

// After returns the item after a run that began when it stood at claimed. If it
// was asked for again meanwhile, that run may have come too early to serve the
// new request, so the item stays live.
func (p Progress) After(claimed Progress, result RunResult, now time.Time) Progress {
	if result.Ran && !result.Limited {
		p.Runs++
	}
	if result.Ran {
		p.Status, p.Last = Retrying, result.Failure
	}
	switch {
	case result.Again:
		p.Wait = spanOf(now, result.Wait)
	case p.Repeats != claimed.Repeats || !p.AddedAt.Equal(claimed.AddedAt):
		p.Status, p.Runs, p.Repeats = Pending, 0, p.Attempts()
	case result.Failure.Class == "":
		p.Status, p.FinishedAt = Succeeded, now
	default:
		p.Status, p.FinishedAt, p.Last = FailedPermanent, now, result.Failure
	}
	return p
}

// Attempts is the count that users see.
func (p Progress) Attempts() int { return p.Runs + p.Repeats }

// Live reports whether the item still has to run.
func (p Progress) Live() bool { return p.Status == Pending || p.Status == Retrying }

// UntilReady returns how long a live item still waits.
func (p Progress) UntilReady(now time.Time) time.Duration { return p.Wait.left(now) }

// Ready reports whether the item may run now.
func (p Progress) Ready(now time.Time) bool { return p.Live() && p.UntilReady(now) == 0 }

// Prunable reports whether the item finished long enough ago to be dropped.
func (p Progress) Prunable(now time.Time) bool {
	return !p.Live() && now.Sub(p.FinishedAt) > finishedLife
}

// Compare orders items as they run: by priority, then age.
func (p Progress) Compare(other Progress) int {
	return cmp.Or(cmp.Compare(p.Priority, other.Priority), p.AddedAt.Compare(other.AddedAt))
}
