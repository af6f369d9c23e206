// Package config resolves flags, the environment and the config file into one
// Settings value. Every setting is one row of the table in options.go.
package config

import (
	"fmt"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/expect"
	"retryx/internal/location"
	"retryx/internal/policy"
)

// ColorMode is the value of --color.
type ColorMode string

// The values of --color.
const (
	ColorAuto   ColorMode = "auto"
	ColorAlways ColorMode = "always"
	ColorNever  ColorMode = "never"
)

// StdinMode is the value of --stdin.
type StdinMode string

// The values of --stdin.
const (
	StdinAuto    StdinMode = "auto"
	StdinInherit StdinMode = "inherit"
	StdinNone    StdinMode = "none"
)

// StdoutMode is the value of --stdout.
type StdoutMode string

// The values of --stdout.
const (
	StdoutAuto StdoutMode = "auto"
	StdoutLive StdoutMode = "live"
	StdoutHold StdoutMode = "hold"
)

// Argv is a command, ready to run.
type Argv = []string

// Settings are the values that hold in one Situation.
type Settings struct {
	Command Argv
	NoSteps bool

	MaxRetries    int
	Backoff       policy.Backoff
	MaxRetryAfter time.Duration
	Timeout       time.Duration
	IdleTimeout   time.Duration
	Deadline      time.Duration
	KillAfter     time.Duration

	RetryOn, AbortOn       classify.Selectors
	RetryMatch, AbortMatch []expect.Expectation
	Expect                 []expect.Expectation
	Tool                   command.Name
	AssumeIdempotent       bool
	Rebase                 bool
	DoneIf                 Argv

	Key         policy.Key
	Budget      policy.BudgetLimits
	Advisory    classify.Selectors
	Block       bool
	VerdictExit bool

	Target    policy.TargetName
	Breaker   policy.BreakerRules
	Probe     Argv
	Fallbacks []Argv

	PromptRetries    int
	MalformedRetries int
	EscalateTemp     bool
	Extract          expect.Extraction
	Rollback         bool

	Stdin      StdinMode
	Stdout     StdoutMode
	SpoolLimit int64

	Defer       bool
	Priority    int
	MaxAttempts int

	OnRetry, OnFailure     Argv
	Report, Events, LogDir string
	DryRun, Quiet, Verbose bool

	State      location.Location
	ConfigPath string
	Color      ColorMode

	// codes are those that selectors may name beside the built-in ones.
	codes []classify.Code
	// given holds what overrides the options' defaults, the strongest last.
	given Layer
}

// Origin returns where a setting's value came from.
func (s *Settings) Origin(name Name) string {
	chosen, _ := s.chosen(name)
	return chosen.Origin
}

// WantsWholeReruns reports whether a retry is meant to run a string from its start.
func (s *Settings) WantsWholeReruns() bool { return s.OnRetry != nil || s.Rollback || s.EscalateTemp }

// SetByUser reports whether a setting was chosen, and is no default.
func (s *Settings) SetByUser(name Name) bool {
	given, ok := s.given.last(name)
	return ok && given.derived == nil
}

func (s *Settings) chosen(name Name) (Assignment, bool) {
	if given, ok := s.given.last(name); ok {
		return given, true
	}
	if option, _ := lookup(name); option.Default != "" {
		return Assignment{Name: name, Values: []string{option.Default}, Origin: builtInOrigin}, true
	}
	return Assignment{}, false
}

// Explain lists the settings that have a value, in the order of the help.
func (s *Settings) Explain() []Assignment {
	var lines []Assignment
	for _, option := range Options() {
		if chosen, ok := s.chosen(option.Name); ok {
			if chosen.derived != nil {
				chosen.Values = []string{asFlagValue(option.Kind, chosen.derived)}
			}
			lines = append(lines, chosen)
		}
	}
	return lines
}

func asFlagValue(kind Kind, value any) string {
	if share, ok := value.(float64); ok && kind == KindPercent {
		value = share * 100
	} else if count, ok := value.(int); ok && count >= policy.Unlimited {
		value = unlimited
	}
	return fmt.Sprint(value)
}
