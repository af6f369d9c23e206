package redact

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
func (r *reading) inSource(spans []span) []span {
	var found []span
	for _, at := range spans {
		if at.start < at.end {
			found = append(found, span{r.sources[at.start].start, r.sources[at.end-1].end})
		}
	}
	return found
}

// escape is a terminal code, a backslash escape, a URL's escape or a character reference.
var escape = pattern{keywords: []string{"\x1b", "\\", "%", "&"}, source: `\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z])|` +
	`\\(?:u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|u\{[[:xdigit:]]+\}|x[[:xdigit:]]{2}|[0-3][0-7]{2}|[abeEfnrtv[:punct:] ])|` +
	`%[[:xdigit:]]{2}|&(?:#[xX][[:xdigit:]]+|#\d+|amp|lt|gt|quot|apos);`}

// meaning returns what a match of escape stands for.
func meaning(code string) string {
	number := func(base int) rune {
		value, _ := strconv.ParseInt(strings.Trim(code, `\%&#xXuU{};`), base, 32)
		return rune(value)
	}
	switch {
	case code[0] == '\x1b':
		return ""
	case len(code) == len(`\n`):
		if at := strings.IndexByte("abeEfnrtv", code[1]); at >= 0 {
			return "\a\b\x1b\x1b\f\n\r\t\v"[at : at+1]
		}
		return code[1:]
	case code[0] == '%', code[1] == 'x':
		return string([]byte{byte(number(16))})
	case unicode.IsDigit(rune(code[1])):
		return string([]byte{byte(number(8))})
	case code[0] == '\\', strings.ContainsAny(code, "xX"):
		return string(number(16))
	case code[1] == '#':
		return string(number(10))
	}
	return map[string]string{"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": `"`, "&apos;": "'"}[code]
}

// unescape undoes all escapes in s, layer by layer.
func unescape(s string) (plain string, layers []reading) {
	const mostLayers = 8
	for len(layers) < mostLayers {
		matches := escape.findAll(s)
		if matches == nil {
			break
		}
		var layer reading
		done := 0
		for _, m := range matches {
			layer.copy(s, span{done, m.span(0).start})
			layer.add(meaning(m.group(0)), m.span(0))
			done = m.span(0).end
		}
		layer.copy(s, span{done, len(s)})
		s, layers = string(layer.text), append(layers, layer)
	}
	return s, layers
}

// inBothReadings runs find on s as it stands and with its escapes undone. It
// takes both, since what looks like an escape may be part of a secret.
func inBothReadings(s string, find func(string) []span) []span {
	plain, layers := unescape(s)
	if layers == nil {
		return find(s)
	}
	found := find(plain)
	for _, layer := range slices.Backward(layers) {
		found = layer.inSource(found)
	}
	return append(found, find(s)...)
}

// isLetter is true of letters and digits, which no quoting, wrapping or tidying changes.
// The upper half of Latin-1 is left out, as that is what a wrong encoding garbles.
func isLetter(r rune) bool {
	return (r < utf8.RuneSelf || r > unicode.MaxLatin1) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// lettersOf keeps the letters of s, and puts cutMark for each line's end or ellipsis.
func lettersOf(s, cutMark string) reading {
	var letters reading
	for at, r := range s {
		if isLetter(r) {
			letters.add(string(r), span{at, at + utf8.RuneLen(r)})
		} else if r == '\n' || r == '\r' || r == '…' || strings.HasPrefix(s[at:], "..") {
			letters.add(cutMark, span{at, at})
		}
	}
	return letters
}

// only returns the characters of s that keep accepts.
func only(s string, keep func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !keep(r) }), "")
}
