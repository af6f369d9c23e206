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
	budgetAttempts.offer(s, max(usualBudgetAttempts, min(s.MaxRetries+1, policy.Unlimited)), builtInOrigin)
	s.Breaker.Delay = s.Backoff.Delay
	if mode == Wait {
		s.fitWait()
	}
}

func (s *Settings) adapt(adaptation policy.Adaptation) {
	const origin = "adapted to the target's recent failures"
	if adapted := adaptation.Delay(s.Backoff.Delay); adapted != s.Backoff.Delay {
		delay.offer(s, adapted, origin)
	}
	if adapted := adaptation.Retries(s.MaxRetries); adapted != s.MaxRetries {
		maxRetries.offer(s, adapted, origin)
	}
}

// fitQueue makes an item's runs stand in for retries, so that the two never multiply.
func (s *Settings) fitQueue() {
	const origin = "the queue"
	maxRetries.force(s, s.MaxAttempts-1, origin)
	deferring.force(s, false, origin)
	advisory.force(s, classify.Selectors{}, origin)
	maxDelay.offer(s, policy.QueueCeiling, origin)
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
	maxDelay.offer(s, max(cmp.Or(s.Backoff.Ceiling, ceiling), s.Backoff.Delay), cmp.Or(s.Origin(MaxDelay), builtInOrigin))
	retryOn.offer(s, classify.OfVerdicts(verdicts...), builtInOrigin)
	malformedRetries.offer(s, malformed, builtInOrigin)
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
