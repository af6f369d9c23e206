package wait

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"retryx/internal/classify/phrase"
)

var testNow = time.Date(2030, time.March, 4, 12, 0, 0, 0, time.UTC)

func TestNamedWaits(t *testing.T) {
	t.Parallel()
	const limited, down = "HTTP/2 429\n", "HTTP/2 503\n"
	inAMinute := testNow.Add(time.Minute)
	reset := fmt.Sprint("x-ratelimit-reset: ", inAMinute.Unix())
	for stderr, want := range map[string]time.Duration{
		down + "Retry-After: 7\r\nServer: a":                 7 * time.Second,
		down + "Retry-After: Mon, 04 Mar 2030 12:01:00 GMT":  time.Minute,
		down + "Retry-After: Monday, 04-Mar-30 12:01:00 GMT": time.Minute,
		down + "Retry-After: Mon Mar  4 12:01:00 2030":       time.Minute,
		down + "Retry-After: Mon, 04 Mar 2030 11:00:00 GMT":  0,
		down + "Retry-After: -5":                             0,
		down + "Retry-After: 99999999999999999999999":        longestWait,
		down + "retry-after-ms: 250":                         250 * time.Millisecond,
		down + reset:                                         0,

		"Date: Mon, 01 Jan 2024 10:00:00 GMT\nRetry-After: Mon, 01 Jan 2024 10:00:30 GMT": 30 * time.Second,

		limited + reset:                                   time.Minute,
		limited + reset + "000":                           time.Minute,
		limited + reset + "\nx-ratelimit-remaining: 0":    time.Minute,
		limited + reset + "\nx-ratelimit-remaining: 12":   0,
		limited + "Retry-After: 3\n" + reset:              3 * time.Second,
		limited + "x-ratelimit-reset-tokens: 6m0s":        6 * time.Minute,
		limited + "ratelimit-reset: 2030-03-04T12:01:00Z": time.Minute,

		limited + reset + "\nx-ratelimit-remaining: 0\nexpose: X-RateLimit-Remaining, X-RateLimit-Reset, Retry-After": time.Minute,

		limited + `RateLimit: "day";r=0;t=30`:                     30 * time.Second,
		limited + `RateLimit: "day";r=7;t=900, "minute";t=20;r=0`: 20 * time.Second,
		limited + `RateLimit: "day";r=7;t=900`:                    0,
		limited + "ratelimit: limit=10, remaining=0, reset=8":     8 * time.Second,

		"Please try again in 14.036s.":                 14036 * time.Millisecond,
		"Please try again in 20ms. Visit":              20 * time.Millisecond,
		"try again in 1 day, 2 hours and 3 minutes":    26*time.Hour + 3*time.Minute,
		"Try again in a minute":                        time.Minute,
		"try again in a few minutes":                   0,
		"try again in 3 different ways":                0,
		"try again after '17' seconds":                 17 * time.Second,
		"try again at Mar 4th, 2030 1:00 PM.":          time.Hour,
		"quota will reset after 4h28m":                 4*time.Hour + 28*time.Minute,
		"Please retry in\n  9.5s":                      9500 * time.Millisecond,
		`{\"retryDelay\": \"39s\"}`:                    39 * time.Second,
		`{"retry_after": 2.5}`:                         2500 * time.Millisecond,
		"regain access on 2030-03-05 at 00:00 UTC.":    12 * time.Hour,
		"try again in 17s\ntry again in 11s":           11 * time.Second,
		"limit reached, resets 3pm":                    3 * time.Hour,
		"resets 10:30 AM (UTC)":                        22*time.Hour + 30*time.Minute,
		"resets 11:58am (UTC)":                         time.Millisecond,
		"resets Mar 4, 11:58am":                        time.Millisecond,
		"resets Mon 12:00am":                           6*day + 12*time.Hour,
		"resets Mon 11:58am":                           time.Millisecond,
		"resets Monday at 3pm (UTC)":                   3 * time.Hour,
		"resets Sun, 12pm":                             6 * day,
		"resets Wed, Mar 13, 12pm":                     9 * day,
		"Try again in less than a minute.":             time.Minute,
		"resets at 2pm":                                2 * time.Hour,
		"resets Mar 5, 2030, 12pm (UTC)":               day,
		"resets Mar 5 at 12pm (UTC)":                   day,
		fmt.Sprint("limit reached|", testNow.Unix()-5): time.Millisecond,
		"resets Mar 6, 12pm":                           2 * day,
		"resets 3:00 PM (Nowhere/Land)":                0,
		"resets 3pm\nAsk your team (see the docs)":     3 * time.Hour,
		"resets 3pm (Nowhere/Land)":                    0,
		"Retrying in 30 seconds":                       0,
		"connection reset\n2030-03-04 13:00:00 done":   0,
	} {
		scope := Scope{Limited: strings.HasPrefix(stderr, limited)}
		if got := Named(phrase.NewText(strings.Split(stderr, "\n")), scope, testNow); got != want {
			t.Errorf("%q: got %v, want %v", stderr, got, want)
		}
	}
}

func FuzzParseWait(f *testing.F) {
	for _, seed := range []string{"7", ": 1h 2.5m", "Mon, 04 Mar 2030 12:01:00 GMT", "1900000000", "9999-01-01", "a day"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if wait := parseWait(text, time.Second, testNow); wait < 0 || wait > longestWait {
			t.Fatalf("%q gave %v", text, wait)
		}
	})
}
