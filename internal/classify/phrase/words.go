package phrase

import "strings"

// word is a word in the form in which it is compared, and its place in a line.
type word struct {
	form       string
	start, end int
}

// appendWords adds the words of a line to an empty list. Phrases and texts both
// go through it, so every wording that it treats alike matches.
func appendWords(words []word, line string) []word {
	for start, end := nextWord(line, 0); start < end; start, end = nextWord(line, end) {
		if !isErrorName(line[start:end], line[end:]) {
			words = appendWord(words, line, start, end)
			continue
		}
		for start < end {
			if line[start] == '_' {
				start++
				continue
			}
			next := start + partEnd(line[start:end])
			words, start = appendWord(words, line, start, next), next
		}
	}
	return words
}

func appendWord(words []word, line string, start, end int) []word {
	form := strings.ToLower(line[start:end])
	if len(words) > 0 {
		last := &words[len(words)-1]
		if joined := negation(last.form, line[last.end:start], form); joined != "" {
			last.form, last.end = joined, end
			return words
		}
	}
	if isFiller(form) {
		return words
	}
	return append(words, word{singular(form), start, end})
}

// negation returns the one form of a negative that is written in two words.
func negation(first, between, second string) string {
	switch {
	case second == "t" && (between == "'" || between == "’"):
		if first == "can" || first == "couldn" {
			return "cannot"
		}
		return "not"
	case second == "not" && (first == "can" || first == "could") && len(between) <= 1,
		second == "to" && (first == "unable" || first == "failed") && len(between) <= 1:
		return "cannot"
	default:
		return ""
	}
}

// isFiller is true of the words that differ most between wordings of one error.
func isFiller(form string) bool {
	switch form {
	case "a", "an", "the", "this", "that", "your", "its",
		"is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "do", "does", "did":
		return true
	default:
		return false
	}
}

func singular(form string) string {
	if n := len(form); n > 3 && form[n-1] == 's' && form[n-2] != 's' {
		return form[:n-1]
	}
	return form
}
