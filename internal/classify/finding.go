// Package classify judges a failed command: its exit status and output go in,
// and a class, a code and the line that shows them come out. It goes in steps:
//
//  1. output.go keeps the lines that may be messages.
//  2. reading.go finds the rules (rules_*.go) that match them, and each line's role.
//  3. demote.go and consequence.go lower or drop the matches that only look like the cause.
//  4. weigh.go picks the heaviest of the rest, unless the exit code (profile.go) weighs more.
//  5. excerpt.go, work.go and limit.go add the evidence, what was done, and the wait.
package classify

import (
	"regexp"
	"time"
)

// Verdict says whether running a command again could help.
type Verdict string

// The verdicts.
const (
	Success      Verdict = "success"
	Transient    Verdict = "transient"
	Permanent    Verdict = "permanent"
	Unrecognised Verdict = "unknown"
)

// Class is the kind of a failure. It is empty for a success.
type Class string

// The transient classes, the permanent ones, and the rest.
const (
	Network         Class = "network"
	Timeout         Class = "timeout"
	RateLimit       Class = "rate_limit"
	ServerError     Class = "server_error"
	Contention      Class = "contention"
	MalformedOutput Class = "malformed_output"

	Auth           Class = "auth"
	InvalidRequest Class = "invalid_request"
	NotFound       Class = "not_found"
	Rejected       Class = "rejected"
	Cancelled      Class = "cancelled"
	Local          Class = "local"

	Unknown Class = "unknown"
)

// Classes lists every class.
func Classes() []Class {
	return []Class{
		Network, Timeout, RateLimit, ServerError, Contention, MalformedOutput,
		Auth, InvalidRequest, NotFound, Rejected, Cancelled, Local, Unknown,
	}
}

// Verdict returns the verdict that the class belongs to.
func (c Class) Verdict() Verdict {
	switch c {
	case "":
		return Success
	case Network, Timeout, RateLimit, ServerError, Contention, MalformedOutput:
		return Transient
	case Auth, InvalidRequest, NotFound, Rejected, Cancelled, Local:
		return Permanent
	default:
		return Unrecognised
	}
}

// Code is a stable, dotted name for one cause, such as HTTP.503.
type Code string

// Finding is the judgement of one attempt. The zero value is a success.
type Finding struct {
	Class Class
	Code  Code
	// Evidence is the line that shows the cause. It has been through Failure.Mask.
	Evidence string
	// RetryAfter is the wait that the output names, or zero.
	RetryAfter time.Duration
	// UsageLimit means that an allowance is spent until RetryAfter has passed.
	UsageLimit bool
	// Work is read through TurnedAway and AlreadyThere.
	Work Work
}

// Failed reports whether the attempt failed.
func (f Finding) Failed() bool { return f.Class != "" }

// Failure is what a failed command left behind.
type Failure struct {
	Profile  Profile
	ExitCode int
	// Stdout and Stderr are as a capture.Buffer keeps them. When both went to
	// one place, all of it is in Stderr.
	Stdout, Stderr []byte
	// Now turns a date in the output into a wait.
	Now time.Time
	// Mask, if set, is applied to a whole line before it becomes evidence.
	Mask Mask
}

// UserRule is a rule from the config file. These come before the built-in ones.
type UserRule struct {
	Match *regexp.Regexp
	Class Class
	Code  Code
}
