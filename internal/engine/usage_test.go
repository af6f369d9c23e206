package engine

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const (
	usageLimit = "You've hit your usage limit. Try again in 3 hours."
	notFound   = "HTTP 404 Not Found"
)

func TestAUsageLimitIsAWait(t *testing.T) {
	for name, test := range map[string]struct {
		answers     []string
		flags, want string
	}{
		"slept through":           {[]string{usageLimit, ""}, "max-retry-after=6h", "succeeded [0s 3h0m0s]"},
		"too long":                {[]string{usageLimit}, "", "wait_too_long [0s]"},
		"past the deadline":       {[]string{usageLimit}, "max-retry-after=6h deadline=1h", "deadline [0s]"},
		"no charge to the Budget": {[]string{usageLimit, usageLimit, ""}, "max-retry-after=6h budget-attempts=1 budget-resets=0", "succeeded [0s 3h0m0s 6h0m0s]"},
		"no breaker":              {[]string{usageLimit, ""}, "max-retry-after=6h breaker=shed breaker-threshold=1 breaker-open=1d", "succeeded [0s 3h0m0s]"},
		"a fallback comes first":  {[]string{usageLimit, ""}, "max-retry-after=6h fallback=other", "succeeded [0s 0s]"},
		"and then the sleep":      {[]string{usageLimit, notFound, ""}, "max-retry-after=6h fallback=other", "succeeded [0s 0s 3h0m0s]"},
		"unless it is too long":   {[]string{usageLimit, notFound}, "fallback=other", "not_selected [0s 0s]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			fake := answering(test.answers...)
			outcome := fake.run(t.Context(), newStore(), middle, strings.Fields(test.flags)...)
			if got := fmt.Sprint(outcome.Reason, " ", fake.times); got != test.want {
				t.Errorf("%s: %s, want %s", name, got, test.want)
			}
		})
	}
}

func TestAFallbackGoesFirstUntilTheLimitEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newStore()
		answering(usageLimit).run(t.Context(), store, middle)
		for _, want := range []string{"other", "other", "fetch https://example.com"} {
			time.Sleep(61 * time.Minute)
			fake := answering("")
			if fake.run(t.Context(), store, middle, "fallback=other"); fake.commands[0] != want {
				t.Errorf("ran %q, want %q", fake.commands, want)
			}
		}
	})
}
