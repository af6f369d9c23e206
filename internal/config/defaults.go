package config

import (
	"cmp"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

// Mode is the way in which a command is run.
type Mode int

// The modes.
const (
	// Run is `retryx run`.
	Run Mode = iota
	// Queued is one attempt by a drainer.
	Queued
	// Step is a call through a shim.
	Step
	// Wait is `retryx wait`.
	Wait
	// Wrap is `retryx wrap`.
	Wrap
)

const (
	usualCeiling        = 30 * time.Second
	usualBudgetAttempts = 50
	usualWaitDeadline   = time.Minute
	builtInOrigin       = "built-in"
)

// deriveDefaults fills in what depends on the mode, the program, the target or other settings.
func (s *Settings) deriveDefaults(mode Mode, situation Situation) {
	var program tool.Defaults
	if situation.Call.Tool != nil {
		program = situation.Call.Tool.Defaults
	}
	s.adapt(situation.Adaptation)
	switch mode {
	case Queued:
		s.fitQueue()
	case Step:
		program.TransientOnly, s.RetryOn = true, s.RetryOn.Specific()
	default:
	}
	s.fitProgram(program)
	offer(s, BudgetAttempts, &s.Budget.Attempts, max(usualBudgetAttempts, min(s.MaxRetries+1, policy.Unlimited)), builtInOrigin)
	s.Breaker.Delay = s.Backoff.Delay
	if mode == Wait {
		s.fitWait()
	}
}

func (s *Settings) fitProvider(p tool.Provider) {
	origin := "built-in provider " + p.Name
	offer(s, MaxRetries, &s.MaxRetries, p.Retries, origin)
	offer(s, Delay, &s.Backoff.Delay, p.Backoff.Delay, origin)
	offer(s, MaxDelay, &s.Backoff.Ceiling, p.Backoff.Ceiling, origin)
	offer(s, Multiplier, &s.Backoff.Multiplier, p.Backoff.Multiplier, origin)
	offer(s, Jitter, &s.Backoff.Jitter, p.Backoff.Jitter, origin)
}

func (s *Settings) adapt(adaptation policy.Adaptation) {
	const origin = "adapted to the target's recent failures"
	if adapted := adaptation.Delay(s.Backoff.Delay); adapted != s.Backoff.Delay {
		offer(s, Delay, &s.Backoff.Delay, adapted, origin)
	}
	if adapted := adaptation.Retries(s.MaxRetries); adapted != s.MaxRetries {
		offer(s, MaxRetries, &s.MaxRetries, adapted, origin)
	}
}

// fitQueue makes an item's runs stand in for retries, so that the two never multiply.
func (s *Settings) fitQueue() {
	const origin = "the queue"
	force(s, MaxRetries, &s.MaxRetries, s.MaxAttempts-1, origin)
	force(s, Defer, &s.Defer, false, origin)
	force(s, Advisory, &s.Advisory, classify.Selectors{}, origin)
	offer(s, MaxDelay, &s.Backoff.Ceiling, policy.QueueCeiling, origin)
}

func (s *Settings) fitProgram(program tool.Defaults) {
	ceiling, verdicts, malformed := usualCeiling, []classify.Verdict{classify.Transient, classify.Unrecognised}, s.MaxRetries
	if program.Growth > 0 {
		ceiling = min(s.Backoff.Delay, program.Ceiling/time.Duration(program.Growth)) * time.Duration(program.Growth)
	}
	if program.TransientOnly {
		verdicts = verdicts[:1]
	}
	if program.MalformedRetries > 0 && !s.EscalateTemp {
		malformed = program.MalformedRetries
	}
	offer(s, MaxDelay, &s.Backoff.Ceiling, max(cmp.Or(s.Backoff.Ceiling, ceiling), s.Backoff.Delay), cmp.Or(s.Origin(MaxDelay), builtInOrigin))
	offer(s, RetryOn, &s.RetryOn, classify.OfVerdicts(verdicts...), builtInOrigin)
	offer(s, MalformedRetries, &s.MalformedRetries, malformed, builtInOrigin)
}

// fitWait tries every failure again until the deadline, whatever the config file says of retries.
func (s *Settings) fitWait() {
	s.MaxRetries, s.MalformedRetries, s.MaxRetryAfter = policy.Unlimited, policy.Unlimited, longestDuration
	s.RetryOn, s.AbortOn, s.AbortMatch = classify.OfVerdicts(classify.Transient, classify.Permanent, classify.Unrecognised), classify.Selectors{}, nil
	s.Breaker.Mode, s.Fallbacks, s.OnRetry, s.OnFailure, s.DoneIf = policy.Off, nil, nil, nil, nil
	if !s.SetByUser(Deadline) {
		s.Deadline = usualWaitDeadline
	}
}

// offer gives a setting a value unless the user has chosen one.
func offer[T any](s *Settings, name Name, field *T, value T, origin string) {
	if !s.SetByUser(name) {
		force(s, name, field, value, origin)
	}
}

// force gives a setting a value, whatever it had.
func force[T any](s *Settings, name Name, field *T, value T, origin string) {
	*field, s.given = value, append(s.given, Assignment{Name: name, Origin: origin, derived: value})
}
