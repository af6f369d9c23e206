package config

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"retryx/internal/suggest"
)

// Name is an option's flag without its dashes.
type Name string

// The options that code refers to by name.
const (
	Command          Name = "command"
	MaxRetries       Name = "max-retries"
	Delay            Name = "delay"
	Multiplier       Name = "multiplier"
	MaxDelay         Name = "max-delay"
	Jitter           Name = "jitter"
	MaxRetryAfter    Name = "max-retry-after"
	Timeout          Name = "timeout"
	IdleTimeout      Name = "idle-timeout"
	Deadline         Name = "deadline"
	RetryOn          Name = "retry-on"
	Key              Name = "key"
	BudgetAttempts   Name = "budget-attempts"
	Advisory         Name = "advisory"
	Target           Name = "target"
	MalformedRetries Name = "malformed-retries"
	AssumeIdempotent Name = "assume-idempotent"
	EscalateTemp     Name = "escalate-temp"
	Defer            Name = "defer"
	Priority         Name = "priority"
	MaxAttempts      Name = "max-attempts"
	Report           Name = "report"
	Events           Name = "events"
	DryRun           Name = "dry-run"
	Quiet            Name = "quiet"
	Verbose          Name = "verbose"
	State            Name = "state"
	ConfigFile       Name = "config"
	Color            Name = "color"
	NoSteps          Name = "no-steps"
	Extract          Name = "extract"
	Expect           Name = "expect"
	LogDir           Name = "log-dir"
)

// Kind is the form of an option's value, and its name in the help.
type Kind string

// The kinds.
const (
	KindSwitch   Kind = ""
	KindCount    Kind = "N"
	KindNumber   Kind = "X"
	KindPercent  Kind = "PCT"
	KindDuration Kind = "TIME"
	KindSize     Kind = "SIZE"
	KindName     Kind = "NAME"
	KindChoice   Kind = "MODE"
	KindFile     Kind = "FILE"
	KindFolder   Kind = "DIR"
	KindLocation Kind = "WHERE"
	KindCommand  Kind = "STRING"
	KindPattern  Kind = "RE"
	KindCheck    Kind = "WHAT"
	KindList     Kind = "LIST"
)

// Group is a heading of the help.
type Group string

// The groups.
const (
	GroupCommand Group = "The command"
	GroupTime    Group = "Backoff and time"
	GroupSelect  Group = "What is retried"
	GroupBudget  Group = "Budget, across invocations"
	GroupTarget  Group = "Breakers and fallback"
	GroupAgents  Group = "Agents"
	GroupStreams Group = "Streams"
	GroupQueue   Group = "Queue"
	GroupReport  Group = "Hooks and reporting"
	GroupGlobal  Group = "For every command"
)

// reach says which parts of the config file may set an option.
type reach int

const (
	notInFile reach = iota
	inDefaults
	// inProviders also covers fixes: the option is read afresh for each attempt.
	inProviders
)

// Option describes one setting.
type Option struct {
	Name    Name
	Short   string
	Kind    Kind
	Group   Group
	Help    string
	Default string
	// Bare is the value of the flag when it is given without one.
	Bare string
	// Choices are offered by completion. Under KindChoice there are no others.
	Choices []string
	// Repeats means that each use adds a value instead of replacing it.
	Repeats bool
	// OneRun means that it describes one run, so it reaches neither a step nor a retryx inside the command.
	OneRun bool

	reach reach
	// set checks one value and stores it. Its error reads on from the option's name.
	set func(s *Settings, value string) error
}

// section is the options of one group that have the same reach.
type section struct {
	group   Group
	reach   reach
	options []Option
}

// IsShared reports whether an option holds for the steps and runs inside a run too.
func IsShared(option Option) bool { return !option.OneRun }

// Options returns every option, in the order of the help.
func Options() []Option { return options() }

var options = sync.OnceValue(func() []Option {
	// Every run builds the list, and growing it would slow the start.
	const room = 60
	all := make([]Option, 0, room)
	for _, section := range table {
		for _, option := range section.options {
			option.Group, option.reach = section.group, section.reach
			if option.Kind == KindSwitch {
				option.Bare = "true"
			}
			all = append(all, option)
		}
	}
	return all
})

func lookup(name Name) (Option, bool) {
	at := slices.IndexFunc(Options(), func(o Option) bool { return o.Name == name })
	if at < 0 {
		return Option{}, false
	}
	return Options()[at], true
}

// apply checks one value and stores it.
func (o Option) apply(s *Settings, value string) error {
	if o.Kind != KindChoice {
		return o.set(s, value)
	}
	if chosen := strings.ToLower(value); slices.Contains(o.Choices, chosen) {
		return o.set(s, chosen)
	}
	return fmt.Errorf("%q is not one of %s%s", value, strings.Join(o.Choices, ", "), suggest.Hint(value, o.Choices))
}

// Variable returns the environment variable that sets the option.
func (n Name) Variable() string { return "RETRYX_" + strings.ToUpper(n.fileKey()) }

func (n Name) fileKey() string { return strings.ReplaceAll(string(n), "-", "_") }
