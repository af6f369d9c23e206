package wait

import (
	"regexp"
	"strings"
	"time"
)

// parseClock reads the next "3pm", "12:50 PM", "Mon 9am" or "Oct 9, 10am", in the zone
// that follows in brackets or else in now's. An unknown zone gives no moment.
func parseClock(text string, now time.Time) (time.Time, bool) {
	lower := strings.NewReplacer(" am", "am", " pm", "pm", ", ", " ", " at ", " ").Replace(strings.TrimPrefix(strings.ToLower(text), "at "))
	weekday, lower, hasWeekday := cutWeekday(lower)
	clock, isToday := parseDate(lower, time.UTC, "3pm", "3:04pm")
	if !isToday {
		var ok bool
		if clock, ok = parseDate(lower, time.UTC, "Jan 2 3pm", "Jan 2 3:04pm", "Jan 2 2006 3pm", "Jan 2 2006 3:04pm"); !ok {
			return time.Time{}, false
		}
	}
	zone, ok := namedZone(text, now.Location())
	if !ok {
		return time.Time{}, false
	}
	if clock.Year() > 0 {
		return time.Date(clock.Year(), clock.Month(), clock.Day(), clock.Hour(), clock.Minute(), 0, 0, zone), true
	}
	since := now.In(zone).Add(-justPast)
	year, month, dayOfMonth := since.Date()
	years, days := 0, 1
	if !isToday {
		month, dayOfMonth, years, days = clock.Month(), clock.Day(), 1, 0
	} else if hasWeekday {
		dayOfMonth, days = dayOfMonth+int(weekday-since.Weekday()+7)%7, 7
	}
	moment := time.Date(year, month, dayOfMonth, clock.Hour(), clock.Minute(), 0, 0, zone)
	if !moment.After(since) {
		moment = moment.AddDate(years, 0, days)
	}
	return moment, true
}

func cutWeekday(lower string) (weekday time.Weekday, rest string, found bool) {
	first, rest, _ := strings.Cut(lower, " ")
	for weekday = time.Sunday; weekday <= time.Saturday; weekday++ {
		if len(first) >= len("mon") && strings.HasPrefix(strings.ToLower(weekday.String()), first) {
			return weekday, rest, true
		}
	}
	return 0, lower, false
}

func namedZone(text string, fallback *time.Location) (*time.Location, bool) {
	named := regexp.MustCompile(`(?i)\d ?[ap]m \(([^)]*)`).FindStringSubmatch(text)
	if named == nil {
		return fallback, true
	}
	zone, err := time.LoadLocation(named[1])
	return zone, err == nil
}
