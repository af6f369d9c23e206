package wait

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// longestWait keeps arithmetic on a wait from overflowing.
	longestWait = 3650 * day
	// justPast is how long ago a moment may be and still mean now: clocks differ, and limits lift late.
	justPast = time.Hour
	// A bare number this large is a Unix time, in seconds or in milliseconds.
	firstEpochSecond      = 1e9
	firstEpochMillisecond = 1e12
)

var units = []struct {
	length time.Duration
	names  []string
}{
	{time.Microsecond, []string{"µs", "us"}},
	{time.Millisecond, []string{"ms", "msec", "millisecond", "milliseconds"}},
	{time.Second, []string{"s", "sec", "secs", "second", "seconds"}},
	{time.Minute, []string{"m", "min", "mins", "minute", "minutes"}},
	{time.Hour, []string{"h", "hr", "hrs", "hour", "hours"}},
	{day, []string{"d", "day", "days"}},
	{7 * day, []string{"week", "weeks"}},
}

// parseWait reads the wait at the start of text: a date, a Unix time, a
// duration, or a number of bareUnit. It is zero if there is none, or it is long over.
func parseWait(text string, bareUnit time.Duration, now time.Time) time.Duration {
	text = valueOf(text)
	if moment, ok := parseMoment(text, now); ok {
		if now.Sub(moment) >= justPast {
			return 0
		}
		return min(max(time.Millisecond, moment.Sub(now)), longestWait)
	}
	if wait := parseDuration(strings.ToLower(text)); wait > 0 {
		return wait
	}
	number, _ := cutNumber(text)
	return scale(number, bareUnit)
}

// valueOf drops what stands between a name and its value, and joins wrapped lines.
func valueOf(text string) string {
	return strings.TrimLeft(strings.Join(strings.Fields(text), " "), ` :="'\[(,>|~│`)
}

// parseDuration reads "4h28m", "14.036s" and "2 hours, 5 minutes".
func parseDuration(text string) time.Duration {
	for _, filler := range []string{"about ", "approximately ", "around ", "at least ", "another ", "less than ", "under "} {
		text = strings.TrimPrefix(text, filler)
	}
	for _, one := range []string{"a ", "an ", "one "} {
		if rest, ok := strings.CutPrefix(text, one); ok {
			text = "1 " + rest
		}
	}
	var total time.Duration
	for {
		number, rest := cutNumber(text)
		unit, after := cutUnit(strings.TrimLeft(rest, "' "))
		if rest == text || unit == 0 {
			return total
		}
		total = min(total+scale(number, unit), longestWait)
		text = strings.TrimPrefix(strings.TrimLeft(after, ", "), "and ")
	}
}

func cutNumber(text string) (float64, string) {
	end := leadingDigits(text)
	if fraction, ok := strings.CutPrefix(text[end:], "."); ok && end > 0 && leadingDigits(fraction) > 0 {
		end += 1 + leadingDigits(fraction)
	}
	number, err := strconv.ParseFloat(text[:end], 64)
	if err != nil {
		return 0, text
	}
	return number, text[end:]
}

func leadingDigits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

func cutUnit(text string) (time.Duration, string) {
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzµ")
	for _, unit := range units {
		if slices.Contains(unit.names, text[:len(text)-len(rest)]) {
			return unit.length, rest
		}
	}
	return 0, text
}

func scale(number float64, unit time.Duration) time.Duration {
	return time.Duration(min(number*float64(unit), float64(longestWait)) + 0.5)
}

func parseMoment(text string, now time.Time) (time.Time, bool) {
	switch number, _ := cutNumber(text); {
	case number >= 10*firstEpochMillisecond:
		return time.Time{}, false
	case number >= firstEpochMillisecond:
		return time.UnixMilli(int64(number)), true
	case number >= firstEpochSecond:
		return time.Unix(int64(number), 0), true
	}
	if moment, ok := parseHTTPDate(text); ok {
		return moment, true
	}
	if moment, ok := parseClock(text, now); ok {
		return moment, true
	}
	return parseDate(text, now.Location(),
		time.RFC3339, "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05 MST", "2006-01-02 at 15:04 MST",
		time.DateTime, "Jan 2, 2006 3:04 PM", "Jan 2st, 2006 3:04 PM", "Jan 2nd, 2006 3:04 PM",
		"Jan 2rd, 2006 3:04 PM", "Jan 2th, 2006 3:04 PM", time.DateOnly)
}

// parseHTTPDate accepts the three forms of RFC 9110.
func parseHTTPDate(text string) (time.Time, bool) {
	return parseDate(text, time.UTC, "Mon, 2 Jan 2006 15:04:05 MST", time.RFC850, "Mon Jan 2 15:04:05 2006")
}

// parseDate tries each layout on as many of text's words as the layout has.
func parseDate(text string, zone *time.Location, layouts ...string) (time.Time, bool) {
	if end := strings.IndexAny(text, `"'\)];`); end >= 0 {
		text = text[:end]
	}
	fields := strings.Fields(text)
	for _, layout := range layouts {
		count := min(len(fields), strings.Count(layout, " ")+1)
		date := strings.TrimRight(strings.Join(fields[:count], " "), ".,")
		if moment, err := time.ParseInLocation(layout, date, zone); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}
