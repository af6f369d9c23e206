// Package wait reads how long a failed command's output asks its caller to wait.
package wait

import (
	"strings"
	"time"

	"retryx/internal/classify/phrase"
)

// longestValue is more than any duration, date or header takes to write.
const longestValue = 200

// These phrases come before a duration, a date or a time of day.
var (
	// After the name of a header or a field, a bare number is a wait too.
	secondsFields = []string{
		"retry-after|x-retry-after|retry_after|retryafter|retry_after_seconds|retryafterseconds",
		"retrydelay|retry_delay|quotaresetdelay|resets_in_seconds|x-ratelimit-reset-after", "retry_delay seconds",
	}
	millisecondsFields = []string{"retry-after-ms|x-ms-retry-after-ms|retry_after_ms|retryafterms|retrydelayms"}
	prose              = []string{
		"try|retry|request|available again in|after|at|on", "retry|retried in|after|at", "retry request in",
		"reset in|after|at|on", "resets", "resets_at", "please|must wait", "please wait for", "regain access on",
		"come back in", "limit reached",
	}
)

// Scope says which part of an output belongs to the failure.
type Scope struct {
	// FirstLine is where headers and fields begin to count, and FirstProseLine sentences.
	FirstLine, FirstProseLine int
	// Limited is set when the failure is a rate limit or a quota. Servers name
	// the end of a limit's window in every response, so it counts only then.
	Limited bool
}

// Named returns the last wait that text asks for, or zero.
func Named(text *phrase.Text, scope Scope, now time.Time) time.Duration {
	now = serverTime(text, now)
	var last phrase.Position
	var asked time.Duration
	read := func(phrases []string, firstLine int, bareUnit time.Duration) {
		text.Find(phrases, func(m phrase.Match) {
			// Without its s, this is the reset of a connection.
			if m.Start.Line < firstLine || m.End.Before(last) || strings.EqualFold(text.Quote(m), "reset") {
				return
			}
			value := text.After(m, longestValue)
			if bareUnit > 0 {
				value, _, _ = strings.Cut(value, "\n") // only a sentence is wrapped
			}
			if wait := parseWait(value, bareUnit, now); wait > 0 {
				last, asked = m.End, wait
			}
		})
	}
	read(secondsFields, scope.FirstLine, time.Second)
	read(millisecondsFields, scope.FirstLine, time.Millisecond)
	read(prose, scope.FirstProseLine, 0)
	if asked == 0 && scope.Limited {
		return untilReset(text, scope.FirstLine, now)
	}
	return asked
}

// serverTime prefers the last Date header, which no clock skew can upset.
func serverTime(text *phrase.Text, now time.Time) time.Time {
	line := -1
	text.Find([]string{"^date", "header date"}, func(m phrase.Match) {
		if m.Start.Line <= line {
			return
		}
		if sent, ok := parseHTTPDate(valueOf(text.After(m, longestValue))); ok {
			line, now = m.Start.Line, sent
		}
	})
	return now
}
