package tool

import (
	"slices"
	"strings"

	"retryx/internal/plaintext"
)

// isOneOf matches a word with choices that have "|" between them. A "*" at the end of one stands for any ending.
func isOneOf(choices, word string) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if start, open := strings.CutSuffix(choice, "*"); choice == word || open && strings.HasPrefix(word, start) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// plainLines returns the lines that are not blank, without colour.
func plainLines(output []byte) []string {
	return slices.DeleteFunc(strings.Split(plaintext.Of(output), "\n"), isBlank)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// paragraphs returns the lines that begin with one of starts, each with the indented lines below it.
func paragraphs(text string, starts []string) []string {
	var found []string
	open := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "":
		case hasAnyPrefix(trimmed, starts):
			found, open = append(found, line), true
		case open && strings.IndexAny(line, " \t") == 0:
			found[len(found)-1] += line
		default:
			open = false
		}
	}
	return found
}
