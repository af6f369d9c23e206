package config

import (
	"testing"
	"time"
)

func TestDurationsTakeDays(t *testing.T) {
	for text, want := range map[string]time.Duration{"7d": 168 * time.Hour, "1d12h": 36 * time.Hour, "0.5d": 12 * time.Hour, "0d": 0} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%s is %v, with error %v", text, got, err)
		}
	}
	for _, text := range []string{"d", "-1d", "1d-1h", "1d5", "1h1d", "1dd", "7days", "1e300d"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%s is taken as %v", text, got)
		}
	}
}
