package redact

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mostLayers bounds how many layers of escaping are undone.
const mostLayers = 8

// escape is a colour code, a backslash escape, a URL's escape or a character reference.
var escape = pattern{needs: "\x1b\\%&", source: `\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z])|` +
	`\\(?:u([[:xdigit:]]{4})|U([[:xdigit:]]{8})|u\{([[:xdigit:]]+)\}|x([[:xdigit:]]{2})|([0-3][0-7]{2})|([abeEfnrtv[:punct:] ]))|` +
	`%([[:xdigit:]]{2})|&(?:#[xX]([[:xdigit:]]+)|#(\d+)|amp|lt|gt|quot|apos);`}

// reading is a text made from a source text.
type reading struct {
	text []byte
	// sources holds, for each byte, the part of the source that it stands for.
	sources []span
}

func (r *reading) add(text string, source span) {
	r.text = append(r.text, text...)
	for range len(text) {
		r.sources = append(r.sources, source)
	}
}

func (r *reading) copy(source string, part span) {
	for at := part.start; at < part.end; at++ {
		r.add(source[at:at+1], span{at, at + 1})
	}
}

// inSource turns places in the reading into places in its source.
func (r *reading) inSource(spans ...span) []span {
	var found []span
	for _, at := range spans {
		if at.start < at.end {
			found = append(found, span{r.sources[at.start].start, r.sources[at.end-1].end})
		}
	}
	return found
}

// unescape undoes all escapes in s, layer by layer.
func unescape(s string) (plain string, layers []reading) {
	for len(layers) < mostLayers {
		matches := escape.findAll(s)
		if matches == nil {
			break
		}
		var layer reading
		done := 0
		for _, m := range matches {
			layer.copy(s, span{done, m.span(0).start})
			layer.add(meaning(m), m.span(0))
			done = m.span(0).end
		}
		layer.copy(s, span{done, len(s)})
		s, layers = string(layer.text), append(layers, layer)
	}
	return s, layers
}

// meaning returns what a match of escape stands for.
func meaning(m match) string {
	number := func(text string, base int) int32 {
		value, _ := strconv.ParseInt(text, base, 32)
		return int32(value)
	}
	character, octet := m.group(1)+m.group(2)+m.group(3)+m.group(8), m.group(4)+m.group(7)
	switch {
	case m.group(0)[0] == '\x1b':
		return ""
	case character != "":
		return string(number(character, 16))
	case m.group(9) != "":
		return string(number(m.group(9), 10))
	case octet != "":
		return string([]byte{byte(number(octet, 16))})
	case m.group(5) != "":
		return string([]byte{byte(number(m.group(5), 8))})
	case m.group(6) == "":
		return map[string]string{"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": `"`, "&apos;": "'"}[m.group(0)]
	}
	if at := strings.Index("abeEfnrtv", m.group(6)); at >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v"[at : at+1]
	}
	return m.group(6)
}

// inEveryReading runs find on s as it stands and with its escapes undone. It
// takes both, since what looks like an escape may be part of a secret.
func inEveryReading(s string, find func(string) []span) []span {
	plain, layers := unescape(s)
	if layers == nil {
		return find(s)
	}
	found := find(plain)
	for _, layer := range slices.Backward(layers) {
		found = layer.inSource(found...)
	}
	return append(found, find(s)...)
}

// cutMark stands in a text's letters for a line's end or an ellipsis.
const cutMark = "\n"

// lettersOf keeps only the letters and digits of s, which no quoting, wrapping or
// tidying changes, and cutMark if markCuts is set. The upper half of Latin-1 is
// left out, as that is what a wrong encoding garbles.
func lettersOf(s string, markCuts bool) reading {
	var letters reading
	for at, r := range s {
		switch {
		case (r < utf8.RuneSelf || r > unicode.MaxLatin1) && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			letters.add(string(r), span{at, at + utf8.RuneLen(r)})
		case markCuts && (r == '\n' || r == '\r' || r == '…' || strings.HasPrefix(s[at:], "..")):
			letters.add(cutMark, span{at, at})
		}
	}
	return letters
}
