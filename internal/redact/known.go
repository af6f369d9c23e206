package redact

import (
	"index/suffixarray"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// A value shorter than this turns up inside other words by chance.
	shortestDistinct = 8
	// The fewest letters and digits that make a piece of a secret worth masking:
	shortestAtCut     = 4  // its start before a cut, or its end after one
	shortestGenerated = 6  // one with a digit or mixed case
	shortestPiece     = 12 // any, though it may be an everyday word
	// longestLookup keeps the search linear. A longer piece is found as several that overlap.
	longestLookup = 48
)

// secret is a value that must not be shown.
type secret struct {
	text string
	// letters are its letters and digits, by which it is found however it is quoted.
	letters string
	// edges are the characters that are masked with it where they adjoin its letters.
	edges string
}

// findKnown finds every place where s holds a whole secret.
func findKnown(known []secret, s string) []span {
	if len(known) == 0 {
		return nil
	}
	var found []span
	reading := lettersOf(s, "")
	letters := string(reading.text)
	for _, k := range known {
		found = append(found, k.confirm(s, k.text, occurrences(s, k.text))...)
		// A short word would be found across the gaps between other words.
		if len(k.letters) >= shortestDistinct || len(k.letters) >= shortestValue && k.letters != k.text {
			found = append(found, k.confirm(s, k.letters, reading.inSource(occurrences(letters, k.letters)))...)
		}
	}
	return found
}

func occurrences(s, needle string) []span {
	var found []span
	for at := 0; ; {
		offset := strings.Index(s[at:], needle)
		if offset < 0 {
			return found
		}
		at += offset + len(needle)
		found = append(found, span{at - len(needle), at})
	}
}

// confirm drops the hits of a short needle that lie inside a word, and widens the others.
func (k secret) confirm(s, needle string, hits []span) []span {
	if len(needle) < shortestDistinct && !looksGenerated(needle) {
		hits = slices.DeleteFunc(hits, func(hit span) bool { return insideWord(s, hit) })
	}
	return widen(s, hits, k.edges)
}

// widen extends spans, which are in order, over the adjoining characters that are in set.
func widen(s string, spans []span, set string) []span {
	var widened []span
	done := 0
	for _, at := range spans {
		if at.end > done {
			start := done + len(strings.TrimRight(s[done:max(done, at.start)], set))
			done = len(s) - len(strings.TrimLeft(s[at.end:], set))
			widened = append(widened, span{start, done})
		}
	}
	return widened
}

func insideWord(s string, at span) bool {
	return strings.ContainsAny(s[max(0, at.start-1):at.start]+s[at.end:min(len(s), at.end+1)], alphanumerics)
}

const (
	// secretBound stands before and after each secret in the index.
	secretBound = "\x00"
	// cutMark stands where a text may have been cut.
	cutMark = "\n"
)

func indexPieces(known []secret) *suffixarray.Index {
	all := []byte(secretBound)
	for _, k := range known {
		all = append(append(all, k.letters...), secretBound...)
	}
	return suffixarray.New(all)
}

// findPieces finds the pieces of secrets in s that are more than chance, each as a whole word.
func findPieces(index *suffixarray.Index, s string) []span {
	known := func(piece string) bool { return index.Lookup([]byte(piece), 1) != nil }
	reading := lettersOf(s, cutMark)
	letters := cutMark + string(reading.text) + cutMark
	var found []span
	for start := 1; start+shortestAtCut < len(letters); start++ {
		end := start + shortestAtCut
		if !utf8.RuneStart(letters[start]) || !known(letters[start:end]) {
			continue
		}
		// The closing cutMark, which no secret holds, ends this.
		for end-start < longestLookup && known(letters[start:end+1]) {
			end++
		}
		for !utf8.RuneStart(letters[end]) {
			end--
		}
		piece := letters[start:end]
		cutBefore, cutAfter := letters[start-1:start] == cutMark, letters[end:end+1] == cutMark
		opens, closes := known(secretBound+piece), known(piece+secretBound)
		length := utf8.RuneCountInString(piece)
		generated := strings.ContainsAny(piece, digits) || strings.ContainsAny(piece[1:], capitals) && piece != strings.ToUpper(piece)
		switch {
		case length >= shortestPiece, length >= shortestDistinct && opens,
			length >= shortestGenerated && (generated || cutBefore && cutAfter), opens && cutAfter, closes && cutBefore:
			found = append(found, span{start - 1, end - 1})
			start = max(start, end-longestLookup/2)
		}
	}
	return widen(s, reading.inSource(found), alphanumerics)
}
