package phrase

import "strings"

const (
	shortGap = 3
	longGap  = 30
)

// term is what one word of the text must be.
type term struct {
	// choices are the words that fit. A number has none.
	choices []wordID
	// gap is how many words may stand before it.
	gap int
	// exact is the text that must be there, of which lead bytes precede the word.
	exact string
	lead  int
}

// parse leaves a phrase's terms in t.terms. It stops and returns false at the
// first term that the text has no word for, as it does for most phrases.
func (t *Text) parse(phrase string) bool {
	t.terms, t.choices = t.terms[:0], t.choices[:0]
	for gap := 0; phrase != ""; {
		part, rest := cutPart(phrase)
		first := len(t.terms)
		switch phrase = rest; {
		case part == "~":
			gap += shortGap
			continue
		case part == "*":
			gap += longGap
			continue
		case part == "#":
			t.terms = append(t.terms, term{})
		case strings.Contains(part, "|"):
			if !t.addChoices(part) {
				return false
			}
		case !t.addWords(part):
			return false
		}
		if first < len(t.terms) {
			t.terms[first].gap, gap = gap, 0
		}
	}
	return len(t.terms) > 0
}

// cutPart cuts off a mark, a list of choices, or the plain words up to either.
func cutPart(phrase string) (part, rest string) {
	mark := strings.IndexAny(phrase, "|#~*")
	if mark < 0 {
		return phrase, ""
	}
	if space := strings.LastIndexByte(phrase[:mark], ' '); space >= 0 {
		return phrase[:space], phrase[space+1:]
	}
	part, rest, _ = strings.Cut(phrase, " ")
	return part, rest
}

func (t *Text) addChoices(part string) bool {
	first := len(t.choices)
	for choice := range strings.SplitSeq(part, "|") {
		if id, ok := t.ids[singular(choice)]; ok {
			t.choices = append(t.choices, id)
		}
	}
	t.terms = append(t.terms, term{choices: t.choices[first:]})
	return len(t.choices) > first
}

func (t *Text) addWords(part string) bool {
	first, words := len(t.terms), scanner{line: part}
	for w := words.next(); w.form != ""; w = words.next() {
		id, ok := t.ids[w.form]
		if !ok {
			return false
		}
		t.choices = append(t.choices, id)
		next := term{choices: t.choices[len(t.choices)-1:]}
		if len(t.terms) == first && isExact(part) {
			next.exact, next.lead = part, w.start
		}
		t.terms = append(t.terms, next)
	}
	return true
}

func isExact(part string) bool {
	return strings.ToLower(part) != part || strings.ContainsAny(part, ":[") || strings.Contains(part, "--") ||
		strings.HasSuffix(part, " ")
}
