package config

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

const (
	usualCeiling        = 30 * time.Second
	usualBudgetAttempts = 50
	builtInOrigin       = "built-in"
)

// Situation is what is known when settings are needed. It grows during a run:
// the target may be found late, and the code only after a failure.
type Situation struct {
	Defaults   tool.Defaults
	Target     policy.TargetName
	Code       classify.Code
	Adaptation policy.Adaptation
	// Queued marks a run by a drainer.
	Queued bool
}

// Resolver holds every source of settings, all of them checked.
type Resolver struct {
	flags, environment Layer
	file               *File
	codes              []classify.Code
	commands           []Argv
	base               *Settings
}

// Load reads the config file and checks every value, used or not, so that a
// mistake shows before anything runs and not in the middle of an outage.
func Load(flags, environment Layer) (*Resolver, error) {
	file, err := loadFile(cmp.Or(flags.Value(ConfigFile), environment.Value(ConfigFile)))
	if err != nil {
		return nil, err
	}
	return newResolver(flags, environment, file)
}

// With returns the resolver for a queue item, whose flags come before the
// drainer's. It keeps the drainer's config file unless configPath names another.
func (r *Resolver) With(flags Layer, configPath string) (*Resolver, error) {
	file := r.file
	if configPath != "" {
		var err error
		if file, err = loadFile(configPath); err != nil {
			return nil, err
		}
	}
	return newResolver(slices.Concat(r.flags, flags), r.environment, file)
}

func newResolver(flags, environment Layer, file *File) (*Resolver, error) {
	r := &Resolver{flags: flags, environment: environment, file: file, codes: tool.Codes()}
	for _, rule := range file.rules {
		r.codes = append(r.codes, rule.Code)
	}
	for _, given := range slices.Concat(flags, environment, file.assignments) {
		trial := &Settings{codes: r.codes}
		if err := given.applyTo(trial); err != nil {
			return nil, err
		}
		for _, argv := range append(trial.Fallbacks, trial.Probe, trial.OnRetry, trial.OnFailure) {
			if argv != nil {
				r.commands = append(r.commands, argv)
			}
		}
	}
	r.base = r.Resolve(Situation{})
	if r.base.EscalateTemp && r.base.MaxRetries == policy.Unlimited {
		return nil, errors.New("--escalate-temp spreads the temperature over --max-retries, which therefore cannot be inf")
	}
	return r, nil
}

// Base returns the settings that depend on no command.
func (r *Resolver) Base() *Settings { return r.base }

// Flags returns the flags that were given.
func (r *Resolver) Flags() Layer { return r.flags }

// Rules returns the user's classification rules.
func (r *Resolver) Rules() []classify.UserRule { return r.file.rules }

// Codes returns the codes that selectors may name beside the built-in ones.
func (r *Resolver) Codes() []classify.Code { return r.codes }

// Fixes returns the config file's fixes.
func (r *Resolver) Fixes() []Fix { return r.file.fixes }

// Commands returns every hook, probe and fallback, whose arguments may hold secrets.
func (r *Resolver) Commands() []Argv { return slices.Clip(r.commands) }

// NeedsTargetFirst reports whether a provider could change even a first attempt.
func (r *Resolver) NeedsTargetFirst() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.file.providers)), func(provider Layer) bool {
		return provider.index(Timeout) >= 0 || provider.index(IdleTimeout) >= 0
	})
}

// Resolve returns the settings for a situation.
func (r *Resolver) Resolve(situation Situation) *Settings {
	rising := slices.Concat(r.file.defaults, r.file.providerLayer(situation.Target), r.file.fixLayer(situation.Code), r.environment, r.flags)
	s := &Settings{codes: r.codes, given: rising}
	// Load has checked every value.
	for _, option := range Options() {
		if given, ok := rising.last(option.Name); ok {
			_ = given.applyTo(s)
		} else if option.Default != "" {
			_ = option.parse(s, option.Default)
		}
	}
	s.adapt(situation.Adaptation)
	if situation.Queued {
		s.fitQueue()
	}
	s.deriveDefaults(situation.Defaults)
	return s
}

func (s *Settings) adapt(adaptation policy.Adaptation) {
	const origin = "adapted to the target's recent failures"
	if delay := adaptation.Delay(s.Backoff.Delay); delay != s.Backoff.Delay && !s.setByUser(Delay) {
		s.derive(Delay, delay.String(), origin)
	}
	if retries := adaptation.Retries(s.MaxRetries); retries != s.MaxRetries && !s.setByUser(MaxRetries) {
		s.derive(MaxRetries, formatCount(retries), origin)
	}
}

// fitQueue makes an item's runs stand in for retries, so that the two never multiply.
func (s *Settings) fitQueue() {
	const origin = "the queue"
	s.derive(MaxRetries, formatCount(s.MaxAttempts-1), origin)
	s.derive(Defer, "false", origin)
	s.derive(Advisory, "false", origin)
	if !s.setByUser(MaxDelay) {
		s.derive(MaxDelay, policy.QueueCeiling.String(), origin)
	}
}

// deriveDefaults fills in the defaults that depend on the program or on other settings.
func (s *Settings) deriveDefaults(program tool.Defaults) {
	const origin = builtInOrigin
	if !s.setByUser(MaxDelay) {
		ceiling := usualCeiling
		if program.Growth > 0 {
			ceiling = min(s.Backoff.Delay, program.Ceiling/time.Duration(program.Growth)) * time.Duration(program.Growth)
		}
		ceiling = max(cmp.Or(s.Backoff.Ceiling, ceiling), s.Backoff.Delay)
		s.derive(MaxDelay, ceiling.String(), cmp.Or(s.Origin(MaxDelay), origin))
	}
	if !s.setByUser(RetryOn) {
		selectors := "transient,unknown"
		if program.TransientOnly {
			selectors = "transient"
		}
		s.derive(RetryOn, selectors, origin)
	}
	if !s.setByUser(BudgetAttempts) {
		s.derive(BudgetAttempts, formatCount(max(usualBudgetAttempts, s.MaxRetries+1)), origin)
	}
	if !s.setByUser(MalformedRetries) {
		retries := s.MaxRetries
		if program.MalformedRetries > 0 && !s.EscalateTemp {
			retries = program.MalformedRetries
		}
		s.derive(MalformedRetries, formatCount(retries), origin)
	}
	s.Breaker.Delay = s.Backoff.Delay
}

func (s *Settings) setByUser(name Name) bool {
	given, ok := s.given.last(name)
	return ok && !given.builtIn
}

func (s *Settings) derive(name Name, value, origin string) {
	derived := builtIn(name, value, origin)
	s.given = append(s.given, derived)
	// It is made from values that have been checked.
	_ = derived.applyTo(s)
}

func builtIn(name Name, value, origin string) Assignment {
	return Assignment{Name: name, Values: []string{value}, Origin: origin, builtIn: true}
}
