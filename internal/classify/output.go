package classify

import (
	"bytes"
	"strings"

	"retryx/internal/plaintext"
)

// output is a command's plain text, cut into lines and words. Lines that only
// show code, such as a stack trace's frames, are left out.
type output struct {
	text  string
	lines []line
	words []word
	mask  Mask
}

type line struct {
	start, end int32
	roles      role
}

type word struct {
	key         wordKey
	start, line int32
}

// span is a run of words, both ends included.
type span struct{ first, last int }

// newOutput puts stderr last, where the final cause is looked for.
func newOutput(stdout, stderr []byte) *output {
	text := plain(stdout, stderr)
	out := &output{
		text:  text,
		lines: make([]line, 0, strings.Count(text, "\n")+1),
		words: make([]word, 0, len(text)/2+1),
	}
	start, previous := 0, ""
	for whole := range strings.Lines(text) {
		current, end := withoutLogPrefix(whole), start+len(whole)
		if pointsAtCode(current) {
			out.dropLineEndingAt(start)
		} else if !showsCode(current, previous) {
			out.addLine(end-len(current), end)
		}
		start, previous = end, current
	}
	return out
}

// plain joins streams and drops their terminal codes. A carriage return ends a
// line, so that progress never hides the message printed over it.
func plain(streams ...[]byte) string {
	var text strings.Builder
	filter := plaintext.Filter{To: &text}
	for i, stream := range streams {
		if i > 0 {
			_, _ = filter.Write([]byte{'\n'})
		}
		stream = bytes.ReplaceAll(stream, []byte("\r\n"), []byte{'\n'})
		_, _ = filter.Write(bytes.ReplaceAll(stream, []byte{'\r'}, []byte{'\n'}))
	}
	return text.String()
}

func (o *output) addLine(start, end int) {
	before, text := len(o.words), o.text[:end]
	for at := start; at < end && text[at] != '\n'; {
		from, to, key := nextWord(text, at)
		if from == to {
			break
		}
		o.words = append(o.words, word{key, int32(from), int32(len(o.lines))})
		at = to
	}
	if len(o.words) > before {
		o.lines = append(o.lines, line{start: int32(start), end: int32(end)})
	}
}

func (o *output) dropLineEndingAt(end int) {
	last := len(o.lines) - 1
	if last < 0 || int(o.lines[last].end) != end {
		return
	}
	o.lines = o.lines[:last]
	for len(o.words) > 0 && int(o.words[len(o.words)-1].line) == last {
		o.words = o.words[:len(o.words)-1]
	}
}

// withoutLogPrefix drops what BuildKit ("#8 3.21 ", or "3.21 " in its summary)
// or a CI log (a UTC timestamp) puts before each line of another program.
func withoutLogPrefix(text string) string {
	const date = len("2006-01-02")
	switch {
	case len(text) <= date:
	case text[0] == '#' && isDigit(text[1]):
		_, rest, _ := strings.Cut(text, " ")
		if message, ok := cutSeconds(rest); ok {
			return message
		}
	case text[date] == 'T' && isDigit(text[0]):
		if stamp, message, ok := strings.Cut(text, "Z "); ok && strings.Trim(stamp, "0123456789-T:.") == "" {
			return message
		}
	case isDigit(text[0]):
		if message, ok := cutSeconds(text); ok {
			return message
		}
	}
	return text
}

func cutSeconds(text string) (rest string, found bool) {
	seconds, rest, found := strings.Cut(text, " ")
	return rest, found && strings.Trim(seconds, "0123456789") == "."
}

// pointsAtCode recognises the carets that underline the source line above.
func pointsAtCode(text string) bool {
	text = unindent(text)
	return text != "" && (text[0] == '^' || text[0] == '~') &&
		strings.Trim(text, "^~ \n") == "" && strings.Contains(text, "^")
}

// showsCode recognises stack frames, quoted source, a shell's trace and a commit's subject.
func showsCode(text, previous string) bool {
	body := unindent(text)
	if len(body) < len("+ x") {
		return false
	}
	if digits := leadingDigits(body); digits > 0 && strings.HasPrefix(body[digits:], " | ") {
		return true
	}
	if len(body) == len(text) {
		return strings.HasPrefix(text, "+ ") || strings.HasPrefix(text, "++ ") || strings.HasPrefix(text, "$ ") ||
			summarisesCommit(text)
	}
	const pythonFrame = `File "`
	above := unindent(previous)
	return strings.HasPrefix(body, "at ") && strings.ContainsAny(body, "(/") ||
		strings.HasPrefix(body, pythonFrame) ||
		strings.HasPrefix(above, pythonFrame) && len(text)-len(body) > len(previous)-len(above)
}

// summarisesCommit recognises git's "[main 1a2b3c4] Subject".
func summarisesCommit(text string) bool {
	const shortestHash = 7
	if text[0] != '[' {
		return false
	}
	label, _, _ := strings.Cut(text, "] ")
	branch, hash, _ := strings.Cut(label, " ")
	return branch != "" && len(hash) >= shortestHash && strings.Trim(hash, "0123456789abcdef") == ""
}

func unindent(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

func (o *output) lineOf(wordIndex int) int { return int(o.words[wordIndex].line) }

func (o *output) startsLine(wordIndex int) bool {
	return wordIndex == 0 || o.lineOf(wordIndex-1) != o.lineOf(wordIndex)
}

// wordText returns a word as it was printed.
func (o *output) wordText(wordIndex int) string {
	start, end, _ := nextWord(o.text, int(o.words[wordIndex].start))
	return o.text[start:end]
}

// after returns all the text that follows a word.
func (o *output) after(wordIndex int) string {
	return o.text[int(o.words[wordIndex].start)+len(o.wordText(wordIndex)):]
}

// number returns the value of a word that is all digits.
func (o *output) number(wordIndex int) (int, bool) {
	const longest = 9
	value, key := 0, emptyKey
	rest := o.text[o.words[wordIndex].start:]
	for at := 0; at < min(len(rest), longest) && isDigit(rest[at]); at++ {
		value, key = value*10+int(rest[at]-'0'), key.with(wordKey(rest[at]))
	}
	return value, key == o.words[wordIndex].key
}

// quote returns the line on which a span begins, fit to be shown.
func (o *output) quote(s span) string {
	first, last := o.lines[o.lineOf(s.first)], o.lines[o.lineOf(s.last)]
	if o.lineOf(s.last) > o.lineOf(s.first)+1 {
		last = first
	}
	return excerpt(o.text[first.start:last.end], int(o.words[s.first].start-first.start), o.mask)
}

func (o *output) quoteLine(l line) string { return excerpt(o.text[l.start:l.end], 0, o.mask) }
