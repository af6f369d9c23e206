package policy

import "time"

// Reason says why a run stopped. The zero value means that it goes on.
type Reason string

// The reasons.
const (
	Success        Reason = "succeeded"
	AlreadyDone    Reason = "already_done"
	Answered       Reason = "answered"
	CannotStart    Reason = "cannot_start"
	Aborted        Reason = "aborted"
	NotSelected    Reason = "not_selected"
	RerunUnsafe    Reason = "rerun_unsafe"
	StreamsSpent   Reason = "streams_spent"
	RetriesSpent   Reason = "retries_spent"
	MalformedSpent Reason = "malformed_retries_spent"
	BudgetSpent    Reason = "budget_spent"
	WaitTooLong    Reason = "wait_too_long"
	PastDeadline   Reason = "deadline"
	HookFailed     Reason = "hook_failed"
	RebaseFailed   Reason = "rebase_failed"
	RollbackFailed Reason = "rollback_failed"
	Requeued       Reason = "requeued"
	UsageLimited   Reason = "usage_limit"
	BreakerOpen    Reason = "breaker_open"
	Blocked        Reason = "blocked"
	Cancelled      Reason = "cancelled"
	ReaderGone     Reason = "reader_gone"
	OwnError       Reason = "own_error"
)

// TreeChanged is the Detail of a RerunUnsafe that a rollback would have lifted.
const TreeChanged = "the turn changed the git work tree"

// Succeeded reports whether the caller has what was asked for.
func (r Reason) Succeeded() bool { return r == Success || r == AlreadyDone || r == Answered }

// Exhausted reports whether retries or time ran out on a failure that is worth retrying.
func (r Reason) Exhausted() bool {
	return r == RetriesSpent || r == MalformedSpent || r == BudgetSpent || r == WaitTooLong || r == PastDeadline
}

// Stop is the end of a command's attempts. The zero value is none.
type Stop struct {
	Reason Reason
	// Detail completes the Reason, as a clause.
	Detail string
	// ComeBack is how long it is until another run is worth trying.
	ComeBack time.Duration
}

// Stops reports whether there is an end.
func (s Stop) Stops() bool { return s.Reason != "" }
