// Package history describes finished runs and sums them up. The state package stores them.
package history

import (
	"slices"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
)

// Retention is how long a run is remembered.
const Retention = 30 * Day

// Day is the unit of the chart, and of a history's files.
const Day = 24 * time.Hour

// Result says how a run counts.
type Result string

// The results.
const (
	// Clean is a run in which nothing failed. Only its time and names are kept.
	Clean     Result = "clean"
	Recovered Result = "recovered"
	GaveUp    Result = "gave_up"
	// Requeued is a failed attempt of a queue item, which counts as a run once it is finished.
	Requeued Result = "requeued"
	// Cancelled is a run that was stopped from outside.
	Cancelled Result = "cancelled"
)

// Outcome is the value of "outcome" in --report.
type Outcome string

// Run is one run, step or turn of a queue item. It holds no argument and no output.
type Run struct {
	At     time.Time
	Result Result
	Key    policy.Key
	Tool   policy.Tool
	Target policy.TargetName

	// Hashed means that nobody named the key.
	Hashed   bool
	Dir      string
	Outcome  Outcome
	Attempts int
	// Lost is the time spent on failed attempts and on waiting.
	Lost time.Duration
	// Codes has one entry for each failed attempt.
	Codes []classify.Code
	// Logs are the files of --log-dir.
	Logs []string
}

// SortNewestFirst sorts runs by time. Of two in one millisecond, the later recorded comes first.
func SortNewestFirst(runs []Run) {
	slices.Reverse(runs)
	slices.SortStableFunc(runs, func(a, b Run) int { return b.At.Compare(a.At) })
}
