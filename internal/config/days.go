package config

import (
	"strings"
	"time"
)

// ParseDuration reads a TIME, for the flags that are not settings.
func ParseDuration(value string) (time.Duration, error) { return parseDuration(value) }

// parseWithDays is time.ParseDuration with days of 24 hours in front, as in 7d or 1d12h.
func parseWithDays(value string) (time.Duration, error) {
	count, rest, found := strings.Cut(value, "d")
	days, ok := parseNumber(count)
	if !found || !ok {
		return time.ParseDuration(value)
	}
	// The 0s in front takes an empty rest, and refuses one with a sign.
	within, err := time.ParseDuration("0s" + rest)
	return time.Duration(min(days*float64(24*time.Hour)+float64(within), float64(2*longestDuration))), err
}
