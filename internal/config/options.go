package config

import (
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/expect"
	"retryx/internal/location"
	"retryx/internal/policy"
)

func commandOptions(all *table) {
	all.add(GroupCommand, notInFile,
		Option{Name: Command, OneRun: true, Short: "c", Kind: KindCommand, Help: "run STRING as a shell would, in place of CMD",
			parse: into(command.FromString, func(s *Settings) *Argv { return &s.Command })},
		Option{Name: ToolName, OneRun: true, Kind: KindName, Help: "judge the command as this program (default: from the command)",
			parse: into(parseTool, func(s *Settings) *command.Name { return &s.Tool })},
	)
	all.add(GroupCommand, inDefaults,
		Option{Name: NoSteps, Help: "do not retry the network commands inside a string in place",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.NoSteps })},
	)
}

func timeOptions(all *table) {
	all.add(GroupTime, inProviders,
		Option{Name: MaxRetries, Short: "n", Kind: KindCount, Default: "3", Help: "retries after the first attempt, or inf",
			parse: into(countFrom(0), func(s *Settings) *int { return &s.MaxRetries })},
		Option{Name: Delay, Short: "d", Kind: KindDuration, Default: "1s", Help: "the first wait",
			parse: into(parseDuration, func(s *Settings) *time.Duration { return &s.Backoff.Delay })},
		Option{Name: Multiplier, Kind: KindNumber, Default: "2", Help: "growth of each wait",
			parse: into(parseMultiplier, func(s *Settings) *float64 { return &s.Backoff.Multiplier })},
		Option{Name: MaxDelay, Kind: KindDuration, Help: "the longest wait (default 30s; more for some tools)",
			parse: into(parseDuration, func(s *Settings) *time.Duration { return &s.Backoff.Ceiling })},
		Option{Name: Jitter, Kind: KindPercent, Default: "50", Help: "random spread of each wait",
			parse: into(parsePercent, func(s *Settings) *float64 { return &s.Backoff.Jitter })},
		Option{Name: MaxRetryAfter, Kind: KindDuration, Default: "5m", Help: "stop if the output asks for a longer wait",
			parse: into(parseDuration, func(s *Settings) *time.Duration { return &s.MaxRetryAfter })},
		Option{Name: Timeout, Short: "t", Kind: KindDuration, Help: "limit for each attempt",
			parse: into(parseDuration, func(s *Settings) *time.Duration { return &s.Timeout })},
		Option{Name: IdleTimeout, Kind: KindDuration, Help: "limit for an attempt's silence",
			parse: into(parseDuration, func(s *Settings) *time.Duration { return &s.IdleTimeout })},
	)
	all.add(GroupTime, inDefaults,
		Option{Name: Deadline, Kind: KindDuration, Help: "limit for the whole run, waits included",
			parse: into(parseDuration, func(s *Settings) *time.Duration { return &s.Deadline })},
		Option{Name: "kill-after", Kind: KindDuration, Default: "5s", Help: "time from TERM to KILL",
			parse: into(parseDuration, func(s *Settings) *time.Duration { return &s.KillAfter })},
	)
}

func selectOptions(all *table) {
	all.add(GroupSelect, inProviders,
		Option{Name: RetryOn, Kind: KindList, Repeats: true, Help: "retry these (default transient,unknown; for some tools transient)",
			parse: selectors(func(s *Settings) *classify.Selectors { return &s.RetryOn })},
		Option{Name: AbortOn, Kind: KindList, Repeats: true, Help: "never retry these",
			parse: selectors(func(s *Settings) *classify.Selectors { return &s.AbortOn })},
		Option{Name: AssumeIdempotent, Help: "rerun even a command that may have taken effect",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.AssumeIdempotent })},
		Option{Name: "rebase", Help: "rebase a push that lost a race, and push again",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.Rebase })},
		Option{Name: "done-if", OneRun: true, Kind: KindCommand, Help: "ask this whether a failed attempt did its work after all",
			parse: into(command.FromString, func(s *Settings) *Argv { return &s.DoneIf })},
	)
	all.add(GroupSelect, inDefaults,
		Option{Name: "retry-match", Kind: KindPattern, Repeats: true, Help: "also retry if the output matches",
			parse: onto(parsePattern, func(s *Settings) *[]expect.Expectation { return &s.RetryMatch })},
		Option{Name: "abort-match", Kind: KindPattern, Repeats: true, Help: "never retry if the output matches",
			parse: onto(parsePattern, func(s *Settings) *[]expect.Expectation { return &s.AbortMatch })},
		Option{Name: Expect, OneRun: true, Kind: KindCheck, Repeats: true, Help: "stdout must be nonempty, json, ndjson, re:RE, not:RE or pass run:STRING",
			Choices: []string{"nonempty", "json", "ndjson", "re:", "not:", "run:"},
			parse:   onto(expect.Parse, func(s *Settings) *[]expect.Expectation { return &s.Expect })},
	)
}

func budgetOptions(all *table) {
	all.add(GroupBudget, notInFile,
		Option{Name: Key, OneRun: true, Kind: KindName, Help: "count under this name (default: a hash of folder and command)",
			parse: into(parseName[policy.Key], func(s *Settings) *policy.Key { return &s.Key })},
	)
	all.add(GroupBudget, inProviders,
		Option{Name: BudgetAttempts, Kind: KindCount, Help: "failures before a reset (default 50, or retries + 1 if more)",
			parse: into(countFrom(1), func(s *Settings) *int { return &s.Budget.Attempts })},
		Option{Name: "budget-resets", Kind: KindCount, Default: "5", Help: "resets before the key is terminal",
			parse: into(countFrom(0), func(s *Settings) *int { return &s.Budget.Resets })},
	)
	all.add(GroupBudget, inDefaults,
		Option{Name: Advisory, OneRun: true, Kind: KindList, Bare: stagnantKinds, parse: parseAdvisory,
			Help: "when spent on these, warn and exit 0 (bare: " + stagnantKinds + ")"},
		Option{Name: "block", OneRun: true, Help: "do not run while the key is terminal: exit 69",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.Block })},
		Option{Name: "verdict-exit", OneRun: true, Help: "on failure exit 75 (try again) or 69 (terminal)",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.VerdictExit })},
	)
}

func targetOptions(all *table) {
	all.add(GroupTarget, notInFile,
		Option{Name: Target, OneRun: true, Kind: KindName, Help: "what the command depends on (default: its host or agent)",
			parse: into(parseName[policy.TargetName], func(s *Settings) *policy.TargetName { return &s.Target })},
	)
	all.add(GroupTarget, inProviders,
		choice(Option{Name: "breaker", Help: "when open: share one probe, shed (exit 75), or off"},
			func(s *Settings) *policy.BreakerMode { return &s.Breaker.Mode }, policy.Share, policy.Shed, policy.Off),
		Option{Name: "breaker-threshold", Kind: KindCount, Default: "5", Help: "failures in a row that open it",
			parse: into(countFrom(1), func(s *Settings) *int { return &s.Breaker.Threshold })},
		Option{Name: "breaker-open", Kind: KindDuration, Default: "30s", Help: "the longest time between probes",
			parse: into(parseDuration, func(s *Settings) *time.Duration { return &s.Breaker.OpenFor })},
		Option{Name: "probe", OneRun: true, Kind: KindCommand, Help: "test the target with this, not with the command",
			parse: into(command.FromString, func(s *Settings) *Argv { return &s.Probe })},
		Option{Name: "fallback", OneRun: true, Kind: KindCommand, Repeats: true, Help: "run this if the target is out; repeatable",
			parse: onto(command.FromString, func(s *Settings) *[]Argv { return &s.Fallbacks })},
	)
}

func agentOptions(all *table) {
	all.add(GroupAgents, inProviders,
		Option{Name: "prompt-retries", Kind: KindCount, Default: "1", Help: "retries inside an agent's client; 0 for none",
			parse: into(countFrom(0), func(s *Settings) *int { return &s.PromptRetries })},
		Option{Name: MalformedRetries, Kind: KindCount, Help: "most retries of unusable output (default all; agents: 1)",
			parse: into(countFrom(0), func(s *Settings) *int { return &s.MalformedRetries })},
	)
	all.add(GroupAgents, inDefaults,
		Option{Name: "rollback", OneRun: true, Help: "put the work tree back before each retry and fallback",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.Rollback })},
		extractOption(),
		Option{Name: EscalateTemp, OneRun: true, Help: "retry blank output, raising {temp} from 0 to 1",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.EscalateTemp })},
	)
}

func extractOption() Option {
	option := choice(Option{Name: Extract, OneRun: true, Help: "print the answer alone: its text, or the last json in it"},
		func(s *Settings) *expect.Extraction { return &s.Extract }, expect.Text, expect.JSON)
	option.Default = ""
	return option
}

func streamOptions(all *table) {
	all.add(GroupStreams, inDefaults,
		choice(Option{Name: "stdin", OneRun: true, Help: "auto (replay it), inherit or none"},
			func(s *Settings) *StdinMode { return &s.Stdin }, StdinAuto, StdinInherit, StdinNone),
		choice(Option{Name: "stdout", OneRun: true, Help: "auto, live, or hold (only the last attempt's)"},
			func(s *Settings) *StdoutMode { return &s.Stdout }, StdoutAuto, StdoutLive, StdoutHold),
		Option{Name: "spool-limit", Kind: KindSize, Default: "1GiB", Help: "most of a stream that is kept for a retry",
			parse: into(parseSize, func(s *Settings) *int64 { return &s.SpoolLimit })},
	)
}

func queueOptions(all *table) {
	all.add(GroupQueue, inDefaults,
		Option{Name: Defer, OneRun: true, Help: "queue the command if it cannot succeed now: exit 75",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.Defer })},
		Option{Name: Priority, OneRun: true, Kind: KindCount, Default: "5", Help: "place in the queue; lower goes first",
			parse: into(countFrom(0), func(s *Settings) *int { return &s.Priority })},
		Option{Name: MaxAttempts, OneRun: true, Kind: KindCount, Default: "5", Help: "runs from the queue before it fails for good",
			parse: into(countFrom(1), func(s *Settings) *int { return &s.MaxAttempts })},
	)
}

func reportOptions(all *table) {
	all.add(GroupReport, inProviders,
		Option{Name: "on-retry", OneRun: true, Kind: KindCommand, Help: "run this before each retry",
			parse: into(command.FromString, func(s *Settings) *Argv { return &s.OnRetry })},
		Option{Name: "on-failure", OneRun: true, Kind: KindCommand, Help: "run this on giving up",
			parse: into(command.FromString, func(s *Settings) *Argv { return &s.OnFailure })},
	)
	all.add(GroupReport, notInFile,
		Option{Name: Report, OneRun: true, Kind: KindFile, Help: "write the outcome as JSON",
			parse: into(parsePath, func(s *Settings) *string { return &s.Report })},
		Option{Name: DryRun, OneRun: true, Help: "show the settings and the worst case; run nothing",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.DryRun })},
	)
	all.add(GroupReport, inDefaults,
		Option{Name: Events, Kind: KindFile, Help: "append each event as a line of JSON",
			parse: into(parsePath, func(s *Settings) *string { return &s.Events })},
		Option{Name: LogDir, Kind: KindFolder, Help: "keep every attempt's output",
			parse: into(parsePath, func(s *Settings) *string { return &s.LogDir })},
		Option{Name: Quiet, Short: "q", Help: "print only warnings and retryx's own errors",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.Quiet })},
		Option{Name: Verbose, Short: "v", Help: "also announce each attempt",
			parse: into(parseSwitch, func(s *Settings) *bool { return &s.Verbose })},
	)
}

func globalOptions(all *table) {
	all.add(GroupGlobal, notInFile,
		Option{Name: ConfigFile, Kind: KindFile, Help: "config file (default ~/.config/retryx/config.json)",
			parse: into(parsePath, func(s *Settings) *string { return &s.ConfigPath })},
		Option{Name: State, Kind: KindLocation, Help: "a path, redis://... or none (default ~/.local/state/retryx/state.json)",
			parse: into(location.Parse, func(s *Settings) *location.Location { return &s.State })},
	)
	all.add(GroupGlobal, inDefaults,
		choice(Option{Name: Color, Help: "auto, always or never"},
			func(s *Settings) *ColorMode { return &s.Color }, ColorAuto, ColorAlways, ColorNever),
	)
}
