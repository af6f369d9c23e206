package phrase

import (
	"slices"
	"strings"
)

// maxTries bounds the work on a text that repeats itself. Each phrase is tried
// at this many of the last places where its rarest word stands.
const maxTries = 50

// maxBreaks is how many line breaks may part two terms, as when a message is wrapped.
const maxBreaks = 2

// Find calls found for the matches of each phrase, in no fixed order. A phrase
// needs at least one word beside its marks.
func (t *Text) Find(phrases []string, found func(Match)) {
	for _, phrase := range phrases {
		phrase, startsLine := strings.CutPrefix(phrase, "^")
		if !t.parse(phrase) {
			continue
		}
		places := make([]int, len(t.terms))
		rarest := t.rarestTerm()
		for _, id := range t.terms[rarest].choices {
			for at, tries := int(t.uses[id].last), 0; at >= 0 && tries < maxTries; at, tries = int(t.words[at].previous), tries+1 {
				if t.place(places, rarest, at, +1, false) && t.place(places, rarest, at, -1, startsLine) {
					found(t.match(places))
				}
			}
		}
	}
}

func (t *Text) rarestTerm() int {
	rarest, fewest := 0, len(t.words)+1
	for i, term := range t.terms {
		count := 0
		for _, id := range term.choices {
			count += int(t.uses[id].count)
		}
		if count > 0 && count < fewest {
			rarest, fewest = i, count
		}
	}
	return rarest
}

// place puts term i on the word at, and the terms beyond it in the direction of
// step on the nearest words that fit. It records the words in places.
func (t *Text) place(places []int, i, at, step int, startsLine bool) bool {
	if !t.fits(&t.terms[i], t.words[at]) {
		return false
	}
	places[i] = at
	next := i + step
	if next < 0 || next == len(t.terms) {
		return !startsLine || at == 0 || t.words[at-1].line != t.words[at].line
	}
	for skip := range t.terms[max(i, next)].gap + 1 {
		to := at + step*(1+skip)
		if to < 0 || to >= len(t.words) || int(t.words[to].line-t.words[at].line)*step > maxBreaks {
			return false
		}
		if t.place(places, next, to, step, startsLine) {
			return true
		}
	}
	return false
}

func (t *Text) fits(term *term, w placedWord) bool {
	if term.choices == nil {
		return strings.Trim(t.lines[w.line][w.start:w.end], "0123456789") == ""
	}
	if !slices.Contains(term.choices, w.id) {
		return false
	}
	start := int(w.start) - term.lead
	return start >= 0 && strings.HasPrefix(t.lines[w.line][start:], term.exact)
}

func (t *Text) match(places []int) Match {
	first, last := t.words[places[0]], t.words[places[len(places)-1]]
	m := Match{Start: first.position(), End: Position{int(last.line), int(last.end)}, Number: last.position()}
	for i, term := range t.terms {
		if term.choices == nil {
			m.Number = t.words[places[i]].position()
		}
	}
	return m
}

func (w placedWord) position() Position { return Position{int(w.line), int(w.start)} }
