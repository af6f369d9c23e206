package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// firstIdeograph begins the scripts that put no spaces between words.
const firstIdeograph = 0x2e80

// nextWord finds the first word of line at or after from. A path, a URL and a
// hyphenated name are each one word. At the end, start and end are equal.
func nextWord(line string, from int) (start, end int) {
	start = wordStart(line, from)
	for end = start; end < len(line); {
		switch c := line[end]; {
		case isWordByte(c):
			end++
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(line[end:])
			if r >= firstIdeograph && end == start {
				return start, end + size
			}
			if r >= firstIdeograph || !unicode.IsLetter(r) {
				return start, end
			}
			end += size
		case c == ':' && strings.HasPrefix(line[end:], "://"):
			return start, urlEnd(line, end)
		case (c != '.' && c != '-' && c != '/') || end+1 == len(line) || !isWordByte(line[end+1]):
			return start, end
		case c == '.' && startsWithException(line[end+1:]):
			end++
			start = end // the package in front of the name is dropped
		default:
			end++
		}
	}
	return start, end
}

func wordStart(line string, at int) int {
	for at < len(line) {
		switch c := line[at]; {
		case isWordByte(c):
			return at
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(line[at:])
			if unicode.IsLetter(r) {
				return at
			}
			at += size
		case c == '\\' && at+1 < len(line) && strings.IndexByte("nrt", line[at+1]) >= 0:
			at += 2 // white space inside a JSON string
		default:
			at++
		}
	}
	return at
}

func urlEnd(line string, at int) int {
	if length := strings.IndexAny(line[at:], " \t\"'\\"); length >= 0 {
		return at + length
	}
	return len(line)
}

// startsWithException reports whether text begins with a name such as ReadTimeoutError.
func startsWithException(text string) bool {
	if !isUpper(text[0]) {
		return false
	}
	end := 1
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return isException(text[:end]) || strings.HasSuffix(text[1:end], "Timeout")
}

func isException(name string) bool {
	return strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")
}

// isErrorName reports whether a word is a name such as NoSuchBucket or
// rate_limit_exceeded, which is read as the words that it is made of. A name
// that is given a value, as in ReadTimeout=30, is a setting and stays whole.
func isErrorName(word, after string) bool {
	switch {
	case partEnd(word) == len(word), strings.ContainsAny(word, "./-"):
		return false
	case isUpper(word[0]):
		return isException(word) || !startsWithValue(after)
	default:
		return namesFailure(strings.ToLower(word)) && !startsWithValue(after)
	}
}

// namesFailure tells an error code in lower case from the name of a function or a variable.
func namesFailure(name string) bool {
	endings := []string{
		"error", "exception", "failed", "exceeded", "reached", "exhausted", "found", "exists", "required", "denied",
		"expired", "revoked", "limited", "unavailable",
	}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) }) ||
		strings.HasPrefix(name, "invalid_") || strings.HasPrefix(name, "not_") || strings.HasPrefix(name, "missing_")
}

func startsWithValue(text string) bool {
	text = strings.TrimLeft(text, `\"'`)
	value, isPair := strings.CutPrefix(text, ":")
	if !isPair {
		return strings.HasPrefix(text, "=")
	}
	value = strings.TrimLeft(value, ` \"'`)
	return value != "" && isDigit(value[0]) ||
		strings.HasPrefix(value, "true") || strings.HasPrefix(value, "false") || strings.HasPrefix(value, "null")
}

// partEnd returns the length of the first part of a name: HTTP in HTTPError, E in E404.
func partEnd(name string) int {
	for at := 1; at < len(name); at++ {
		before, c := name[at-1], name[at]
		endsAcronym := at+1 < len(name) && isLower(name[at+1]) && name[at+1:] != "s"
		if c == '_' || isDigit(c) && !isDigit(before) || isUpper(c) && (isLower(before) || endsAcronym) {
			return at
		}
	}
	return len(name)
}

func isWordByte(c byte) bool { return isLower(c|' ') || isDigit(c) || c == '_' }
func isUpper(c byte) bool    { return c-'A' < 26 }
func isLower(c byte) bool    { return c-'a' < 26 }
func isDigit(c byte) bool    { return c-'0' < 10 }
