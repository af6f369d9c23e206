package engine

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPoliciesInCombination(t *testing.T) {
	const limited, forbidden = "HTTP/1.1 429 Too Many Requests\nRetry-After: ", "curl: (22) The requested URL returned error: 403"
	for name, test := range map[string]struct {
		answers []string
		takes   time.Duration
		flags   string
		// want is the reason, the exit code, when each attempt began, and when the run ended.
		want string
	}{
		"no wait after the last":     {[]string{unavailable}, 0, "", "retries_spent 22 [0s 1s 3s 7s] 7s"},
		"recovery":                   {[]string{unavailable, ""}, 0, "", "succeeded 0 [0s 1s] 1s"},
		"permanent":                  {[]string{unavailable, forbidden}, 0, "", "not_selected 22 [0s 1s] 1s"},
		"abort wins":                 {[]string{unavailable}, 0, "retry-on=any abort-on=HTTP.503", "aborted 22 [0s] 0s"},
		"named wait beats ceiling":   {[]string{limited + "40", ""}, 0, "max-delay=2", "succeeded 0 [0s 40s] 40s"},
		"named wait too long":        {[]string{limited + "301"}, 0, "", "wait_too_long 22 [0s] 0s"},
		"named wait past deadline":   {[]string{limited + "40"}, 0, "deadline=30", "deadline 22 [0s] 0s"},
		"no wait past deadline":      {[]string{unavailable}, 0, "deadline=5", "deadline 22 [0s 1s 3s] 3s"},
		"deadline cuts an attempt":   {[]string{""}, time.Hour, "timeout=4 deadline=7", "deadline 124 [0s 5s] 7s"},
		"a reset ends it":            {[]string{unavailable}, 0, "budget-attempts=2", "budget_spent 22 [0s 1s] 1s"},
		"verdict exit":               {[]string{forbidden}, 0, "budget-resets=0 verdict-exit=true", "not_selected 69 [0s] 0s"},
		"advisory":                   {[]string{"no"}, 0, "budget-attempts=1 budget-resets=0 advisory=true", "budget_spent 0 [0s] 0s"},
		"no advisory for auth":       {[]string{forbidden}, 0, "budget-resets=0 advisory=true", "not_selected 22 [0s] 0s"},
		"failing hook":               {[]string{unavailable}, 0, "on-retry=failing", "hook_failed 22 [0s] 1s"},
		"own failures shed it":       {[]string{unavailable}, 0, "breaker=shed breaker-threshold=2", "breaker_open 75 [0s 1s] 1s"},
		"fallback":                   {[]string{unavailable, unavailable, ""}, 0, "max-retries=1 fallback=other", "succeeded 0 [0s 1s 1s] 1s"},
		"no fallback when permanent": {[]string{forbidden, ""}, 0, "fallback=other", "not_selected 22 [0s] 0s"},
		"fallback on a spent quota":  {[]string{"Error: 429 insufficient_quota", ""}, 0, "budget-resets=0 block=true fallback=other", "succeeded 0 [0s 0s] 0s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			fake := answering(test.answers...)
			fake.takes = test.takes
			outcome := fake.run(t.Context(), newStore(), middle, strings.Fields(test.flags)...)
			if got := fmt.Sprint(outcome.Reason, " ", outcome.ExitCode, " ", fake.times, " ", outcome.Elapsed); got != test.want {
				t.Errorf("%s: %s, want %s %s", name, got, test.want, outcome.Detail)
			}
		})
	}
}

func TestCancellationEndsAnyStepAtOnceAndIsNeverAdvisory(t *testing.T) {
	for after := 250 * time.Millisecond; after < 6*time.Second; after += 500 * time.Millisecond {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), after)
			defer cancel()
			fake := answering(unavailable)
			fake.takes = time.Second
			outcome := fake.run(ctx, newStore(), middle, "advisory=any", "fallback=other", "on-failure=hook")
			if outcome.Kind != OutcomeCancelled || outcome.Elapsed != after || outcome.ExitCode == 0 || len(fake.commands) != len(outcome.Attempts) {
				t.Errorf("cancelled after %v: %+v, having run %q", after, outcome, fake.commands)
			}
		})
	}
}

func TestAProbeCommandGuardsTheTarget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newStore()
		answering(unavailable).run(t.Context(), store, middle, "max-retries=4")
		for _, step := range []struct {
			after       time.Duration
			probe, want string
		}{
			{0, "passing", "shed []"},
			{31 * time.Second, "failing", "shed [failing]"},
			{29 * time.Second, "passing", "shed []"},
			{2 * time.Second, "passing", "success [passing fetch https://example.com]"},
		} {
			time.Sleep(step.after)
			fake := answering("")
			outcome := fake.run(t.Context(), store, middle, "breaker=shed", "probe="+step.probe)
			if got := fmt.Sprint(outcome.Kind, " ", fake.commands); got != step.want {
				t.Errorf("%+v gives %s", step, got)
			}
		}
	})
}

func TestALongProbeKeepsItsSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newStore()
		answering(unavailable).run(t.Context(), store, middle, "max-retries=4")
		time.Sleep(time.Minute)
		prober := answering("")
		prober.takes = time.Hour
		go prober.run(t.Context(), store, middle, "breaker=shed")
		for _, want := range []OutcomeKind{OutcomeShed, OutcomeSuccess} {
			time.Sleep(40 * time.Minute)
			if got := answering("").run(t.Context(), store, middle, "breaker=shed").Kind; got != want {
				t.Errorf("the outcome is %s, want %s", got, want)
			}
		}
	})
}
