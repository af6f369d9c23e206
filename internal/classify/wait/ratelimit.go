package wait

import (
	"strings"
	"time"

	"retryx/internal/classify/phrase"
)

// resetHeaders each have a twin with "remaining" in place of "reset".
var resetHeaders = []string{
	"x-ratelimit-reset", "x-rate-limit-reset", "ratelimit-reset",
	"x-ratelimit-reset-requests", "x-ratelimit-reset-tokens",
	"anthropic-ratelimit-requests-reset", "anthropic-ratelimit-tokens-reset",
	"anthropic-ratelimit-input-tokens-reset", "anthropic-ratelimit-output-tokens-reset",
}

// untilReset returns the time until the last of the used-up limits is reset.
func untilReset(text *phrase.Text, firstLine int, now time.Time) time.Duration {
	var longest time.Duration
	for _, name := range resetHeaders {
		remaining := headerValue(text, strings.Replace(name, "reset", "remaining", 1), firstLine)
		if left, _ := cutNumber(valueOf(remaining)); left == 0 {
			longest = max(longest, parseWait(headerValue(text, name, firstLine), time.Second, now))
		}
	}
	for _, name := range []string{"ratelimit", "RateLimit"} {
		longest = max(longest, parseRateLimitField(headerValue(text, name, firstLine)))
	}
	return longest
}

// headerValue returns what follows the last use of a name that gives it a value.
// Access-Control-Expose-Headers lists the same names without values.
func headerValue(text *phrase.Text, name string, firstLine int) (value string) {
	text.Find([]string{name}, func(m phrase.Match) {
		rest, _, _ := strings.Cut(text.After(m, longestValue), "\n")
		if rest = strings.TrimLeft(rest, `\"' `); m.Start.Line >= firstLine && strings.IndexAny(rest, ":=") == 0 {
			firstLine, value = m.Start.Line+1, rest[1:]
		}
	})
	return value
}

// parseRateLimitField reads the IETF's field, as `"day";r=0;t=30, "hour";r=5;t=9`
// or, from earlier drafts, as `limit=10, remaining=0, reset=30`.
func parseRateLimitField(value string) time.Duration {
	var longest, reset time.Duration
	usedUp := false
	for _, item := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(";, ", r) }) {
		name, text, isParameter := strings.Cut(item, "=")
		switch number, _ := cutNumber(text); {
		case !isParameter:
			usedUp, reset = false, 0
		case name == "r", name == "remaining":
			usedUp = number == 0
		case name == "t", name == "reset":
			reset = scale(number, time.Second)
		}
		if usedUp {
			longest = max(longest, reset)
		}
	}
	return longest
}
