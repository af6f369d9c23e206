package classify

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"retryx/internal/suggest"
)

// Selectors choose failures, as --retry-on does. The zero value chooses none.
type Selectors struct {
	list []selector
}

type selector struct {
	text  string
	match matcher
}

type matcher func(Finding, Failure) bool

// ParseSelectors reads a comma-separated list. extraCodes are known beside the
// built-in ones.
func ParseSelectors(list string, extraCodes []Code) (Selectors, error) {
	var parsed Selectors
	for text := range strings.SplitSeq(list, ",") {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		match, err := parseSelector(text, extraCodes)
		if err != nil {
			return Selectors{}, err
		}
		parsed.list = append(parsed.list, selector{text, match})
	}
	return parsed, nil
}

// OfVerdicts returns the selectors for failures with one of the verdicts.
func OfVerdicts(verdicts ...Verdict) Selectors {
	var chosen Selectors
	for _, verdict := range verdicts {
		chosen.list = append(chosen.list, ofVerdict(verdict))
	}
	return chosen
}

func ofVerdict(verdict Verdict) selector {
	return selector{string(verdict), func(found Finding, _ Failure) bool { return found.Class.Verdict() == verdict }}
}

// Specific drops the selectors "permanent" and "unknown", and narrows "any" to "transient".
func (s Selectors) Specific() Selectors {
	var specific Selectors
	for _, one := range s.list {
		switch Verdict(strings.ToLower(one.text)) {
		case "any":
			specific.list = append(specific.list, ofVerdict(Transient))
		case Permanent, Unrecognised:
		default:
			specific.list = append(specific.list, one)
		}
	}
	return specific
}

// Match reports whether any selector chooses the failure.
func (s Selectors) Match(found Finding, f Failure) bool {
	return found.Failed() && slices.ContainsFunc(s.list, func(one selector) bool { return one.match(found, f) })
}

// String returns a list that parses to the same selectors.
func (s Selectors) String() string {
	texts := make([]string, len(s.list))
	for i, one := range s.list {
		texts[i] = one.text
	}
	return strings.Join(texts, ",")
}

func parseSelector(text string, extraCodes []Code) (matcher, error) {
	switch name := strings.ToLower(text); {
	case name == "any":
		return func(Finding, Failure) bool { return true }, nil
	case Verdict(name) == Transient, Verdict(name) == Permanent:
		return ofVerdict(Verdict(name)).match, nil
	case slices.Contains(Classes(), Class(name)):
		return func(found Finding, _ Failure) bool { return found.Class == Class(name) }, nil
	case strings.HasPrefix(name, "exit:"):
		low, high, err := parseExitRange(strings.TrimPrefix(name, "exit:"))
		if err != nil {
			return nil, fmt.Errorf("bad selector %q: %w", text, err)
		}
		return func(_ Finding, f Failure) bool { return low <= f.ExitCode && f.ExitCode <= high }, nil
	case namesCode(text, extraCodes):
		return func(found Finding, _ Failure) bool { return found.Code.Matches(text) }, nil
	case isExceptionName(name):
		return func(found Finding, f Failure) bool {
			return found.Class == classOfException(name) || reportsException(f, name)
		}, nil
	default:
		return nil, fmt.Errorf("unknown selector %q%s", text, selectorHint(text, extraCodes))
	}
}

func parseExitRange(text string) (low, high int, err error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	// Windows exit codes take 32 bits.
	first, firstErr := strconv.ParseUint(from, 10, 32)
	last, lastErr := strconv.ParseUint(to, 10, 32)
	if firstErr != nil || lastErr != nil || first > last {
		return 0, 0, errors.New("want an exit code or a rising range, such as exit:7 or exit:10-19")
	}
	return int(first), int(last), nil
}

func namesCode(pattern string, extraCodes []Code) bool {
	matches := func(c Code) bool { return c.Matches(pattern) }
	return Code(strings.ToUpper(pattern)).isStatus() || slices.ContainsFunc(extraCodes, matches) ||
		slices.ContainsFunc(meanings(), func(m meaning) bool { return matches(m.code) })
}

// isExceptionName is false for "sever_error", which is a misspelt class.
func isExceptionName(name string) bool {
	stem, ok := strings.CutSuffix(name, "error")
	if !ok {
		stem, ok = strings.CutSuffix(name, "exception")
	}
	return ok && strings.TrimRight(stem, "_.") == stem &&
		strings.Trim(stem, "abcdefghijklmnopqrstuvwxyz0123456789_.") == ""
}

func classOfException(name string) Class {
	switch name {
	case "timeouterror":
		return Timeout
	case "connectionerror":
		return Network
	case "ratelimiterror":
		return RateLimit
	case "jsondecodeerror", "validationerror":
		return MalformedOutput
	default:
		return ""
	}
}

// reportsException looks for the name outside the code that a traceback quotes.
func reportsException(f Failure, name string) bool {
	name = name[strings.LastIndexByte(name, '.')+1:]
	isName := func(word string) bool { return strings.EqualFold(word, name) }
	return slices.ContainsFunc(messageLines(f.Stdout, f.Stderr), func(line string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(line, endsName), isName)
	})
}

// endsName is false within a path, so that errors/TimeoutError is not the exception.
func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_/-", r)
}

func selectorHint(text string, extraCodes []Code) string {
	if number, err := strconv.Atoi(text); err == nil && number >= 0 {
		if class, code := httpStatus(number); class != "" {
			return fmt.Sprintf(" (did you mean %q?)", code)
		}
		return fmt.Sprintf(` (did you mean "exit:%d"?)`, number)
	}
	codes := asStrings(slices.Concat(Codes(), extraCodes))
	if strings.HasSuffix(text, "*") {
		return suggest.Hint(text, prefixesOf(codes))
	}
	names := []string{"any", string(Transient), string(Permanent)}
	return suggest.Hint(text, slices.Concat(names, asStrings(Classes()), codes, prefixesOf(codes)))
}

func prefixesOf(codes []string) []string {
	var prefixes []string
	for _, code := range codes {
		for at, c := range code {
			if c == '.' {
				prefixes = append(prefixes, code[:at]+".*")
			}
		}
	}
	return slices.Compact(prefixes)
}
