package redact

import (
	"strings"

	"retryx/internal/command"
)

const (
	spaces = " \t\r\n"
	quotes = "\"'`"
	// In a query these names hold a secret too.
	queryNames command.Words = "key code ticket session hmac"
	// The values of these headers run over several words.
	credentialHeaders command.Words = "authorization proxy-authorization cookie set-cookie"
	// longestPlainValue bounds the look at a value that may prove harmless, so that
	// a text made of such pairs is still read in linear time.
	longestPlainValue = 256
)

// pairStart is a name, whatever closes it, its sign and any blanks after that.
var pairStart = pattern{needs: "=:", source: `([\w.-]+)([ \t"'\x60\\\]]*)(=>?|:)([ \t]*)`}

// pair is a name and its "=" or ":" in a text.
type pair struct {
	text, name string
	// before is the character in front of the name; a newline at the start of the text.
	before string
	colon  bool
	// start is the place of the name, and value that of the value.
	start, value int
}

// inPairs finds the secrets in name=value and name: value, which covers
// assignments, queries, connection strings, headers, JSON and YAML.
func inPairs(s string) []span {
	var found []span
	done := 0
	for _, m := range pairStart.findAll(s) {
		if m.span(3).start < done {
			continue
		}
		if value, secret := newPair(m).secret(); secret {
			found, done = append(found, value), value.end
		}
	}
	return found
}

func newPair(m match) pair {
	p := pair{text: m.text, name: m.group(1), before: "\n", colon: m.group(3) == ":", start: m.span(1).start, value: m.span(4).end}
	if p.start > 0 {
		p.before = m.text[p.start-1 : p.start]
	}
	// In `TOKEN= make` the value is empty.
	if !p.colon && m.group(2) == "" {
		p.value = m.span(3).end
	}
	return p
}

func (p pair) secret() (span, bool) {
	lower, secretName := strings.ToLower(p.name), isSecretName(p.name)
	// A quote that opened before the name ends the value.
	closing := ""
	if strings.Contains(quotes, p.before) {
		closing = p.before
	}
	switch {
	case !p.colon && strings.ContainsAny(p.before, "?&") && (secretName || queryNames.Has(lower)):
		return span{p.value, endOfValue(p.text, p.value, spaces+quotes+"&")}, true
	case !secretName && lower != "key":
		return span{}, false
	case !p.colon && p.before == ";":
		// A connection string's values may hold spaces.
		return p.valueUpTo(";\r\n" + quotes)
	case !p.colon:
		return p.valueUpTo(spaces + closing)
	case credentialHeaders.Has(lower):
		return valueAt(p.text, p.value, "\r\n"+closing), true
	}
	return p.valueUpTo(spaces + ",}" + closing)
}

// valueUpTo reads p's value if its beginning is judged secret.
func (p pair) valueUpTo(stops string) (span, bool) {
	beginning := valueAt(p.text[:min(len(p.text), p.value+longestPlainValue)], p.value, stops)
	if !holdsSecret(p.name, beginning.of(p.text)) || p.colon && !p.isField(beginning) {
		return span{}, false
	}
	return valueAt(p.text, p.value, stops), true
}

// place is host:port or file:line.
var place = pattern{source: `^(?:[\w-]*\.[\w.-]*: *\d.*|[\w-]+:\d{1,5})$`}

// isField tells `token: abc123` from "cannot fetch token: connection refused".
func (p pair) isField(at span) bool {
	value, quoted := at.of(p.text), at.start > p.value
	switch {
	// A path that ends in such a word is followed by a cause, and PASS by a test's name.
	case p.before == "/", p.name == "PASS", strings.Contains(value, "://"), !quoted && strings.ContainsAny(value[:1], "{[:"):
		return false
	case quoted, strings.Contains(quotes, p.before):
		return true
	case strings.HasSuffix(value, ":"), place.regexp().MatchString(p.text[p.start:at.end]):
		return false
	}
	lead := strings.TrimRight(p.text[:p.start], " \t<>-")
	opensLine := lead == "" || strings.HasSuffix(lead, "\n")
	endsLine := at.end == len(p.text) || p.text[at.end] == '\r' || p.text[at.end] == '\n'
	return looksGenerated(value) || endsLine && (opensLine || len(wordsOf(p.name)) > 1 || strings.EqualFold(p.name, "password"))
}

// valueAt reads the value that begins at at: what stands between quotes, or else
// everything up to one of stops.
func valueAt(s string, at int, stops string) span {
	switch {
	case strings.HasPrefix(s[at:], `\"`):
		value, _, _ := strings.Cut(s[at+2:], `\"`)
		value, _, _ = strings.Cut(value, "\n")
		return span{at + 2, at + 2 + len(value)}
	case at < len(s) && strings.Contains(quotes, s[at:at+1]):
		return span{at + 1, endOfValue(s, at+1, s[at:at+1]+"\n")}
	}
	return span{at, endOfValue(s, at, stops)}
}

// endOfValue finds the first of stops that is not escaped by a backslash.
func endOfValue(s string, at int, stops string) int {
	for ; at < len(s) && strings.IndexByte(stops, s[at]) < 0; at++ {
		if s[at] == '\\' && at+1 < len(s) && s[at+1] != '\n' {
			at++
		}
	}
	return at
}
