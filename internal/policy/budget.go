package policy

import (
	"time"

	"retryx/internal/classify"
)

// Decision is the Budget's answer to a failed attempt.
type Decision string

// The decisions, in order of escalation.
const (
	Retry           Decision = "retry"
	AutoReset       Decision = "auto_reset"
	AdvisoryProceed Decision = "advisory_proceed"
	Terminal        Decision = "terminal"
)

const (
	hashedKeyLife = 24 * time.Hour
	namedKeyLife  = 30 * 24 * time.Hour
)

// Key names a Budget.
type Key string

// Budget counts one key's failures across invocations. The zero value has none.
type Budget struct {
	Attempts int      `json:"attempts"`
	Resets   int      `json:"resets"`
	Decision Decision `json:"decision"`
	// Tool and Code describe the last failure, so that a hashed key can be recognised.
	Tool     Tool          `json:"tool,omitempty"`
	Code     classify.Code `json:"code,omitempty"`
	FailedAt time.Time     `json:"failed_at"`
	Hashed   bool          `json:"hashed,omitempty"`
	// Dir is the folder of a hashed key.
	Dir string `json:"dir,omitempty"`
	// Held marks a terminal key that --block keeps until it is reset.
	Held bool `json:"held,omitempty"`
}

// BudgetLimits say when a Budget escalates.
type BudgetLimits struct {
	Attempts, Resets int
}

// Charge is one failed attempt, as the Budget sees it.
type Charge struct {
	Tool Tool
	Code classify.Code
	// Repairable means that the selectors allow a retry.
	Repairable bool
	// Stagnant means that --advisory covers the failure.
	Stagnant bool
	// Continues means that the invocation has retries left, which the Budget may not cut short.
	Continues bool
	Hashed    bool
	Block     bool
	// Dir is set for a hashed key.
	Dir string
}

// Charged returns the Budget after one more failure, with its Decision made.
func (b Budget) Charged(charge Charge, limits BudgetLimits, now time.Time) Budget {
	b.Attempts++
	switch {
	case charge.Continues, charge.Repairable && b.Attempts < limits.Attempts:
		b.Decision = Retry
	case b.Resets < limits.Resets:
		b.Decision, b.Attempts, b.Resets = AutoReset, 0, b.Resets+1
	case charge.Stagnant:
		b.Decision = AdvisoryProceed
	default:
		b.Decision = Terminal
	}
	// A hold outlasts attempts that were already under way when it began.
	if b.Held {
		b.Decision = Terminal
	}
	b.Held = b.Held || charge.Block && b.Decision == Terminal
	b.Tool, b.Code, b.Hashed, b.Dir, b.FailedAt = charge.Tool, charge.Code, charge.Hashed, charge.Dir, now
	return b
}

// IsZero reports whether there is nothing to keep.
func (b Budget) IsZero() bool { return b.Decision == "" }

// Expiry returns when the Budget is forgotten, or the zero time for never.
func (b Budget) Expiry() time.Time {
	switch {
	case b.Held:
		return time.Time{}
	case b.Hashed:
		return b.FailedAt.Add(hashedKeyLife)
	default:
		return b.FailedAt.Add(namedKeyLife)
	}
}

// Expired reports whether the Budget has been forgotten by now.
func (b Budget) Expired(now time.Time) bool { return !b.Held && now.After(b.Expiry()) }
