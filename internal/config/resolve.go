package config

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

// Situation is what is known when settings are needed. It grows during a run:
// the target may be found late, and the code only after a failure.
type Situation struct {
	Call       tool.Call
	Target     policy.TargetName
	Code       classify.Code
	Adaptation policy.Adaptation
}

// Resolver holds every source of settings, all of them checked.
type Resolver struct {
	mode               Mode
	flags, environment Layer
	file               *File
	codes              []classify.Code
	commands           []Argv
	base               *Settings
}

// Load reads the config file and checks every value, used or not, so that a
// mistake shows before anything runs and not in the middle of an outage.
func Load(mode Mode, flags, environment Layer) (*Resolver, error) {
	file, err := loadFile(cmp.Or(flags.Value(ConfigFile), environment.Value(ConfigFile)))
	if err != nil {
		return nil, err
	}
	return newResolver(mode, flags, environment, file)
}

// With returns the resolver for a queue item, whose flags come before the
// drainer's. It keeps the drainer's config file unless they name another.
func (r *Resolver) With(flags Layer) (*Resolver, error) {
	file := r.file
	if configPath := flags.Value(ConfigFile); configPath != "" {
		var err error
		if file, err = loadFile(configPath); err != nil {
			return nil, err
		}
	}
	return newResolver(Queued, slices.Concat(r.flags, flags), r.environment, file)
}

func newResolver(mode Mode, flags, environment Layer, file *File) (*Resolver, error) {
	r := &Resolver{mode: mode, flags: flags, environment: environment, file: file}
	for _, rule := range file.rules {
		r.codes = append(r.codes, rule.Code)
	}
	for _, given := range slices.Concat(flags, environment, file.assignments) {
		trial := &Settings{codes: r.codes}
		if err := given.applyTo(trial); err != nil {
			return nil, err
		}
		for _, check := range trial.Expect {
			if check.IsValidator() {
				r.commands = append(r.commands, check.Command())
			}
		}
		for _, argv := range append(trial.Fallbacks, trial.Probe, trial.OnRetry, trial.OnFailure, trial.DoneIf) {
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

// Mode returns how the command is run.
func (r *Resolver) Mode() Mode { return r.mode }

// Environment returns the variables that were taken as settings.
func (r *Resolver) Environment() Layer { return r.environment }

// Flags returns the flags that were given.
func (r *Resolver) Flags() Layer { return r.flags }

// Rules returns the user's classification rules.
func (r *Resolver) Rules() []classify.UserRule { return r.file.rules }

// Codes returns the codes that selectors may name beside the built-in ones.
func (r *Resolver) Codes() []classify.Code { return append(tool.Codes(), r.codes...) }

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
	defaults := r.file.defaults
	if r.mode == Step || r.mode == Wait || r.mode == Wrap {
		defaults = defaults.Where(IsShared)
	}
	general := slices.Concat(defaults, r.file.toolLayer(situation.Call))
	target := policy.TargetName(strings.ToLower(string(situation.Target)))
	provider, isBuiltIn := tool.ProviderOf(target)
	if isBuiltIn {
		// Its backoff outranks these layers.
		general = general.Without(Delay, MaxDelay, MaxRetries, Multiplier, Jitter)
	}
	rising := slices.Concat(general, r.file.providerLayer(provider, target), r.file.fixLayer(situation.Code), r.environment, r.flags)
	s := &Settings{codes: r.codes, given: rising}
	// Load has checked every value.
	for _, option := range Options() {
		if given, ok := rising.last(option.Name); ok {
			_ = given.applyTo(s)
		} else if option.Default != "" {
			_ = option.set(s, option.Default)
		}
	}
	if isBuiltIn {
		s.fitProvider(provider)
	}
	s.deriveDefaults(r.mode, situation)
	return s
}
