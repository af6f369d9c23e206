package config

import (
	"strings"
	"testing"
	"time"

	"retryx/internal/policy"
	"retryx/internal/tool"
)

func flagsOf(t *testing.T, words ...string) Layer {
	t.Helper()
	flags, err := ParseWords(words)
	if err != nil {
		t.Fatal(err)
	}
	return flags
}

func load(content string, flags, environment Layer) (*Resolver, error) {
	file, err := parseFile("config.json", []byte(content))
	if err != nil {
		return nil, err
	}
	return newResolver(Run, flags, environment, file)
}

func mustLoad(t *testing.T, content string, flags ...string) *Resolver {
	t.Helper()
	resolver, err := load(content, flagsOf(t, flags...), nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolver
}

func TestEachSourceOutranksTheNext(t *testing.T) {
	const content = `{
		"defaults": {"max_retries": 10},
		"providers": {"Example.com": {"max_retries": 11}, "example.com:8443": {"max_retries": 12}, "openai": {"max_retries": 13}},
		"fixes": [
			{"config": {"max_retries": 20}},
			{"error_code": "HTTP.503", "config": {"max_retries": 23}},
			{"error_code": "HTTP.5*", "config": {"max_retries": 22}},
			{"error_code": "HTTP.*", "config": {"max_retries": 21}}
		]}`
	for situation, want := range map[*Situation]int{
		{}: 10, {Target: "example.com:1"}: 11, {Target: "example.com:8443"}: 12, {Target: "codex"}: 13, {Target: "claude"}: 5,
		{Target: "localhost:11434"}: 3, {Target: "example.com", Code: "NET.DNS"}: 20, {Code: "HTTP.429"}: 21, {Code: "HTTP.502"}: 22, {Code: "HTTP.503"}: 23,
	} {
		if got := mustLoad(t, content).Resolve(*situation).MaxRetries; got != want {
			t.Errorf("%+v gives %d, want %d", situation, got, want)
		}
	}
	t.Setenv("RETRYX_MAX_RETRIES", "30")
	for want, flags := range map[int]Layer{30: nil, 40: flagsOf(t, "max-retries=39", "max-retries=40")} {
		resolver, err := load(content, flags, Environment(func(Option) bool { return true }))
		if err != nil || resolver.Resolve(Situation{Code: "HTTP.503"}).MaxRetries != want {
			t.Errorf("want %d; the error is %v", want, err)
		}
	}
}

func TestToolsRankBetweenDefaultsAndProviders(t *testing.T) {
	resolver := mustLoad(t, `{"defaults": {"max_retries": 1}, "providers": {"example.com": {"max_retries": 4}},
		"tools": {"Git": {"max_retries": 2}, "git  push": {"max_retries": 3}}}`)
	for line, want := range map[string]int{"make": 1, "git fetch": 2, "git -C a push": 3, "git push example.com": 4} {
		argv := append(strings.Fields(line), "")
		situation := Situation{Call: tool.Identify(argv, ""), Target: policy.TargetName(argv[len(argv)-2])}
		if got := resolver.Resolve(situation).MaxRetries; got != want {
			t.Errorf("%s gives %d, want %d", line, got, want)
		}
	}
}

func TestTheCeilingDependsOnToolAndDelay(t *testing.T) {
	git := tool.Identify([]string{"git", "push"}, "")
	for _, test := range []struct {
		situation Situation
		flags     string
		want      time.Duration
	}{
		{Situation{}, "", 30 * time.Second},
		{Situation{}, "delay=45", 45 * time.Second},
		{Situation{}, "delay=45 max-delay=10", 10 * time.Second},
		{Situation{}, "max-delay=0", 0},
		{Situation{Call: git}, "", 64 * time.Second},
		{Situation{Call: git}, "delay=100ms", 6400 * time.Millisecond},
		{Situation{Call: git}, "delay=5", 2 * time.Minute},
		{Situation{Call: git}, "delay=1h", time.Hour},
		{Situation{Target: "ollama"}, "", 10 * time.Second},
		{Situation{Target: "ollama"}, "delay=20", 20 * time.Second},
	} {
		if got := mustLoad(t, "{}", strings.Fields(test.flags)...).Resolve(test.situation).Backoff.Ceiling; got != test.want {
			t.Errorf("%+v: the ceiling is %v", test, got)
		}
	}
}

func TestAdaptationNeverOverridesTheUser(t *testing.T) {
	longer, fewer := Situation{Adaptation: policy.LongerDelay}, Situation{Adaptation: policy.FewerRetries}
	free, set := mustLoad(t, "{}"), mustLoad(t, `{"defaults": {"delay": 1}}`, "max-retries=3")
	if free.Resolve(longer).Backoff.Delay != 1500*time.Millisecond || free.Resolve(fewer).MaxRetries != 2 {
		t.Error("built-in values are not adapted")
	}
	if set.Resolve(longer).Backoff.Delay != time.Second || set.Resolve(fewer).MaxRetries != 3 {
		t.Error("the user's values are adapted")
	}
}

func TestTheBudgetMakesRoomForTheRetries(t *testing.T) {
	for retries, want := range map[string]int{"3": 50, "80": 81, "inf": policy.Unlimited} {
		if got := mustLoad(t, "{}", "max-retries="+retries).Base().Budget.Attempts; got != want {
			t.Errorf("with %s retries it is %d", retries, got)
		}
	}
}

func TestBadValuesNameTheirFlag(t *testing.T) {
	for _, word := range []string{
		"delay=-1", "delay=-1s", "delay=soon", "delay=NaN", "delay=inf", "delay=1e300", "delay=0x10", "delay=", "max-retries=-1", "max-retries=1.5",
		"multiplier=0.5", "jitter=101", "budget-attempts=0", "spool-limit=1XB", "spool-limit=-1", "breaker=open", "key=", "key=a\nb",
		"retry-on=netwerk", "retry-match=(", "expect=jsn", "on-retry= ", "command='open", "block=maybe", "state=http://example.com",
	} {
		name, _, _ := strings.Cut(word, "=")
		if _, err := load("{}", flagsOf(t, word), nil); err == nil || !strings.HasPrefix(err.Error(), "--"+name+": ") {
			t.Errorf("%q gives the error %v", word, err)
		}
	}
}

func TestDurationsAndSizesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]time.Duration{"5": 5 * time.Second, "0.3": 300 * time.Millisecond, "1m30s": 90 * time.Second, "0": 0} {
		if got, err := ParseDuration(text); got != want {
			t.Errorf("%s is %v, with error %v", text, got, err)
		}
	}
	for text, want := range map[string]int64{"512": 512, "64k": 64 << 10, "1MB": 1e6, "1.5 GiB": 3 << 29, "10B": 10} {
		if got, err := parseSize(text); got != want {
			t.Errorf("%s is %v, with error %v", text, got, err)
		}
	}
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"1", "1.5s", "inf", "4GiB", "HTTP.5*", "re:a+"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, option := range Options() {
			var s Settings
			if option.apply(&s, value) == nil && min(s.Timeout, time.Duration(s.MaxRetries), time.Duration(s.SpoolLimit)) < 0 {
				t.Errorf("--%s %q is negative", option.Name, value)
			}
		}
	})
}
