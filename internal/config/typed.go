package config

import (
	"strconv"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
)

// typedValue is a value that retryx has worked out. It becomes text only for --dry-run.
type typedValue struct {
	set  func(*Settings)
	show func() string
}

// setting is an option whose value retryx may work out itself.
type setting[T any] struct {
	name  Name
	field func(*Settings) *T
	show  func(T) string
}

var (
	maxRetries       = setting[int]{MaxRetries, func(s *Settings) *int { return &s.MaxRetries }, formatCount}
	malformedRetries = setting[int]{MalformedRetries, func(s *Settings) *int { return &s.MalformedRetries }, formatCount}
	budgetAttempts   = setting[int]{BudgetAttempts, func(s *Settings) *int { return &s.Budget.Attempts }, formatCount}
	delay            = setting[time.Duration]{Delay, func(s *Settings) *time.Duration { return &s.Backoff.Delay }, time.Duration.String}
	maxDelay         = setting[time.Duration]{MaxDelay, func(s *Settings) *time.Duration { return &s.Backoff.Ceiling }, time.Duration.String}
	multiplier       = setting[float64]{Multiplier, func(s *Settings) *float64 { return &s.Backoff.Multiplier }, formatNumber}
	jitter           = setting[float64]{Jitter, func(s *Settings) *float64 { return &s.Backoff.Jitter }, formatPercent}
	deferring        = setting[bool]{Defer, func(s *Settings) *bool { return &s.Defer }, strconv.FormatBool}
	retryOn          = setting[classify.Selectors]{RetryOn, func(s *Settings) *classify.Selectors { return &s.RetryOn }, classify.Selectors.String}
	advisory         = setting[classify.Selectors]{Advisory, func(s *Settings) *classify.Selectors { return &s.Advisory }, classify.Selectors.String}
)

func (o setting[T]) of(value T, origin string) Assignment {
	return Assignment{Name: o.name, Origin: origin, builtIn: true, typed: &typedValue{
		set:  func(s *Settings) { *o.field(s) = value },
		show: func() string { return o.show(value) },
	}}
}

// force gives the setting a value, whatever it had.
func (o setting[T]) force(s *Settings, value T, origin string) {
	*o.field(s), s.given = value, append(s.given, o.of(value, origin))
}

// offer gives the setting a value unless the user has chosen one.
func (o setting[T]) offer(s *Settings, value T, origin string) {
	if !s.SetByUser(o.name) {
		o.force(s, value, origin)
	}
}

func formatCount(count int) string {
	if count >= policy.Unlimited {
		return unlimited
	}
	return strconv.Itoa(count)
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func formatPercent(share float64) string { return formatNumber(share * 100) }
