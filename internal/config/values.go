package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/expect"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

const (
	stagnantKinds = "unknown,malformed_output"
	unlimited     = "inf"
	// longestDuration leaves room to add and scale durations without overflow.
	longestDuration = 50 * 365 * 24 * time.Hour
	longestName     = 256
)

// into parses a value into a field.
func into[T any](field *T, parse func(string) (T, error), value string) (err error) {
	*field, err = parse(value)
	return err
}

// onto parses a value and adds it to a list.
func onto[T any](list *[]T, parse func(string) (T, error), value string) error {
	parsed, err := parse(value)
	*list = append(*list, parsed)
	return err
}

func (s *Settings) addSelectors(list *classify.Selectors, value string) (err error) {
	*list, err = classify.ParseSelectors(list.String()+","+value, append(tool.Codes(), s.codes...))
	return err
}

// setAdvisory also takes true and false, as an environment variable would say them.
func (s *Settings) setAdvisory(value string) error {
	if on, err := parseSwitch(value); err == nil && on {
		value = stagnantKinds
	} else if err == nil {
		value = ""
	}
	s.Advisory = classify.Selectors{}
	return s.addSelectors(&s.Advisory, value)
}

func parseSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "1", "true", "yes", "on":
		return true, nil
	case "0", "false", "no", "off":
		return false, nil
	default:
		return false, fmt.Errorf("%q is neither true nor false", value)
	}
}

// parseNumber reads a plain decimal number that is not negative.
func parseNumber(value string) (float64, bool) {
	number, err := strconv.ParseFloat(value, 64)
	return number, err == nil && number >= 0 && strings.Trim(value, "0123456789.eE+-") == ""
}

func countFrom(least int) func(string) (int, error) {
	return func(value string) (int, error) {
		if strings.EqualFold(value, unlimited) {
			return policy.Unlimited, nil
		}
		number, ok := parseNumber(value)
		if !ok || number != math.Trunc(number) || number < float64(least) {
			return 0, fmt.Errorf("%q is not a whole number from %d up", value, least)
		}
		return int(min(number, policy.Unlimited)), nil
	}
}

func parseMultiplier(value string) (float64, error) {
	if number, ok := parseNumber(value); ok && number >= 1 {
		return number, nil
	}
	return 0, fmt.Errorf("%q is not a number from 1 up", value)
}

func parsePercent(value string) (float64, error) {
	if number, ok := parseNumber(strings.TrimSuffix(value, "%")); ok && number <= 100 {
		return number / 100, nil
	}
	return 0, fmt.Errorf("%q is not a percentage from 0 to 100", value)
}

// ParseDuration reads a TIME: seconds, or a duration with days of 24 hours in front, as in 1d12h.
func ParseDuration(value string) (time.Duration, error) {
	duration, err := time.ParseDuration(value)
	const tooLong = float64(2 * longestDuration)
	count, rest, hasDays := strings.Cut(value, "d")
	if number, ok := parseNumber(count); ok && hasDays {
		// The 0s in front takes an empty rest, and refuses one with a sign.
		duration, err = time.ParseDuration("0s" + rest)
		duration = time.Duration(min(number*float64(24*time.Hour)+float64(duration), tooLong))
	} else if ok {
		duration, err = time.Duration(math.Round(min(number*float64(time.Second), tooLong))), nil
	}
	switch {
	case strings.HasPrefix(value, "-"):
		return 0, fmt.Errorf("%q is negative", value)
	case err != nil:
		return 0, fmt.Errorf("%q is not a duration such as 250ms, 1m30s, 2h, 7d, or 5 for seconds", value)
	case duration > longestDuration:
		return 0, fmt.Errorf("%q is more than 50 years", value)
	}
	return duration, nil
}

// parseSize follows coreutils: K and KiB are 1024 bytes, and KB is 1000.
func parseSize(value string) (int64, error) {
	digits := strings.TrimRightFunc(value, unicode.IsLetter)
	number, ok := parseNumber(strings.TrimSpace(digits))
	if unit := strings.ToUpper(value[len(digits):]); unit != "" && unit != "B" {
		power, base := strings.IndexByte("KMGT", unit[0])+1, 1024.0
		if unit[1:] == "B" {
			base = 1000
		}
		ok = ok && power > 0 && slices.Contains([]string{"", "B", "IB"}, unit[1:])
		number *= math.Pow(base, float64(power))
	}
	if !ok {
		return 0, fmt.Errorf("%q is not a size such as 65536, 500MB or 4GiB", value)
	}
	return int64(min(number, 1<<60)), nil
}

func parseName[T ~string](value string) (T, error) {
	switch {
	case strings.TrimSpace(value) == "":
		return "", errors.New("the name is empty")
	case len(value) > longestName:
		return "", fmt.Errorf("the name is longer than %d bytes", longestName)
	case !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl):
		return "", fmt.Errorf("%q is not printable text", value)
	}
	return T(value), nil
}

func parseTool(value string) (command.Name, error) {
	name, err := parseName[string](value)
	return command.NameOf(name), err
}

func parsePath(value string) (string, error) {
	if value == "" {
		return "", errors.New("the path is empty")
	}
	return value, nil
}

func parsePattern(value string) (expect.Expectation, error) { return expect.Parse("re:" + value) }
