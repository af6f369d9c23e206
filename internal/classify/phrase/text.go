// Package phrase finds phrases in a program's output, word by word.
//
// Letter case, punctuation, line breaks and a plural's s make no difference, nor
// do articles and the forms of "be", "have" and "do". "Cannot" stands for "could
// not", "unable to" and "failed to". A name such as NoSuchBucket or
// RESOURCE_EXHAUSTED is read as its words. Paths, URLs and hyphenated names are
// single words, so the name of a file or a branch never matches.
//
// A phrase may hold these, between spaces:
//
//	a|b  any one of these words
//	#    a whole number
//	~    a gap of up to 3 words; two make 6
//	*    a gap of up to 30 words
//
// A ^ at its start ties it to the start of a line. A run of plain words that
// holds a capital letter, a colon, a square bracket or "--", or that ends in a
// space, must appear exactly as it is written.
package phrase

// Text is some lines, indexed by word. It is not safe for concurrent use.
type Text struct {
	lines []string
	words []placedWord
	ids   map[string]wordID
	// uses is indexed by wordID.
	uses []wordUses
	// These are kept between calls of Find, which would otherwise mostly allocate.
	terms   []term
	choices []wordID
}

// wordID numbers the distinct words of a text.
type wordID int32

type placedWord struct {
	id               wordID
	line, start, end int32
	// previous is the index of the last word before it with the same id, or -1.
	previous int32
}

type wordUses struct{ last, count int32 }

// Position is a place in a text. Column counts bytes.
type Position struct{ Line, Column int }

// Before reports whether p comes before other.
func (p Position) Before(other Position) bool {
	return p.Line < other.Line || p.Line == other.Line && p.Column < other.Column
}

// Match is where a phrase was found.
type Match struct {
	Start, End Position
	// Number is where the phrase's last # was found, or else its last word.
	Number Position
}

// NewText indexes lines.
func NewText(lines []string) *Text {
	size := 0
	for _, line := range lines {
		size += len(line)
	}
	t := &Text{lines: lines, ids: map[string]wordID{}, words: make([]placedWord, 0, (size+len(lines))/2)}
	for at, line := range lines {
		words := scanner{line: line}
		for w := words.next(); w.form != ""; w = words.next() {
			t.add(w, at)
		}
	}
	return t
}

func (t *Text) add(w word, line int) {
	id, known := t.ids[w.form]
	if !known {
		id = wordID(len(t.uses))
		t.ids[w.form], t.uses = id, append(t.uses, wordUses{last: -1})
	}
	uses := &t.uses[id]
	t.words = append(t.words, placedWord{id, int32(line), int32(w.start), int32(w.end), uses.last})
	uses.last, uses.count = int32(len(t.words)-1), uses.count+1
}

// HasWords reports whether a line holds more than punctuation.
func HasWords(line string) bool { return wordStart(line, 0) < len(line) }

// Quote returns the text of a match, up to the end of its first line.
func (t *Text) Quote(m Match) string {
	line := t.lines[m.Start.Line]
	if m.End.Line == m.Start.Line {
		line = line[:m.End.Column]
	}
	return line[m.Start.Column:]
}

// After returns at most limit bytes of the text that follows a match, to the
// end of the next line.
func (t *Text) After(m Match, limit int) string {
	rest := t.lines[m.End.Line][m.End.Column:]
	if next := m.End.Line + 1; next < len(t.lines) && len(rest) < limit {
		rest += "\n" + t.lines[next][:min(limit, len(t.lines[next]))]
	}
	return rest[:min(limit, len(rest))]
}
