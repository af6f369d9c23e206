package phrase

import (
	"strings"
	"unicode/utf8"
)

// word is a word in the form in which it is compared, and its place in a line.
type word struct {
	form       string
	start, end int
}

// scanner reads the words of a line. Phrases and texts both go through it, so
// every wording that it treats alike matches.
type scanner struct {
	line string
	at   int
	// nameEnd is the end of the error name whose parts are being read.
	nameEnd int
}

// next returns the next word that is compared. At the end its form is empty.
func (s *scanner) next() word {
	for {
		w := s.nextPart()
		if beginsNegation(w.form, s.line[w.end:]) {
			ahead := *s
			second := ahead.nextPart()
			if joined := negation(w.form, s.line[w.end:second.start], second.form); joined != "" {
				*s = ahead
				return word{joined, w.start, second.end}
			}
		}
		if !isFiller(w.form) {
			w.form = singular(w.form)
			return w
		}
	}
}

// nextPart returns the next word, or the next part of an error name, in lower case.
func (s *scanner) nextPart() word {
	for s.at < s.nameEnd && s.line[s.at] == '_' {
		s.at++
	}
	start, end := s.at, s.nameEnd
	if start >= end {
		if start, end = nextWord(s.line, s.at); isPlain(s.line[start:end]) {
			s.at = end
			return word{s.line[start:end], start, end}
		}
		if isErrorName(s.line[start:end], s.line[end:]) {
			s.at, s.nameEnd = start, end
			return s.nextPart()
		}
	}
	if start < s.nameEnd {
		end = start + partEnd(s.line[start:end])
	}
	s.at = end
	return word{strings.ToLower(s.line[start:end]), start, end}
}

// isPlain is true of most words: those with nothing to fold or to split.
func isPlain(word string) bool {
	for i := range len(word) {
		if c := word[i]; isUpper(c) || c == '_' || c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func beginsNegation(form, after string) bool {
	return form == "can" || form == "could" || form == "unable" || form == "failed" ||
		strings.HasPrefix(after, "'t") || strings.HasPrefix(after, "’t")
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
		"is", "are", "was", "were", "be", "been", "has", "have", "had", "do", "does", "did":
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
