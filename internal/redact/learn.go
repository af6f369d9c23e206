package redact

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
)

const (
	// A value shorter than this would mask more evidence than it could give away.
	shortestValue  = 3
	base64Alphabet = alphanumerics + "+/_-"
	alphanumerics  = capitals + "abcdefghijklmnopqrstuvwxyz" + digits
	capitals       = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits         = "0123456789"
)

// secretSet holds secrets by their text.
type secretSet map[string]secret

// learn gathers the secrets of an environment and its commands.
func learn(environ []string, commands [][]string) []secret {
	set := secretSet{}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if name != "PWD" && holdsSecret(name, value) {
			set.addWithParts(value)
		}
		set.addSpans(value, labelled(value))
	}
	for _, argv := range commands {
		for i, spans := range inArgs(argv) {
			set.addSpans(argv[i], append(spans, labelled(argv[i])...))
		}
	}
	return slices.Collect(maps.Values(set))
}

func (set secretSet) addSpans(s string, spans []span) {
	for _, at := range spans {
		// A lone user name in a URL is hidden there, but is often part of the path too.
		loneUser := strings.HasPrefix(s[at.end:], "@") && strings.HasSuffix(s[:at.start], "://") && !strings.Contains(at.of(s), ":")
		if at.start == at.end || loneUser && !looksGenerated(at.of(s)) {
			continue
		}
		set.addWithParts(at.of(s))
		// In a script, the shell may end the value sooner than the mask does.
		stops := ";&|)"
		if strings.HasSuffix(s[:at.start], "=") {
			stops += " \t"
		}
		set.add(upTo(s[:at.end], at.start, stops).of(s))
	}
}

// addWithParts adds value and those of its parts that a tool may print alone: the
// password of a login, the token after "Bearer", a cookie, a line of a key.
func (set secretSet) addWithParts(value string) {
	value = strings.TrimSpace(value)
	set.add(value)
	if _, password, ok := strings.Cut(value, ":"); ok {
		set.add(password)
	}
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(spaces+quotes+":;,=", r) }) {
		if len(part) >= shortestDistinct && looksGenerated(part) {
			set.add(part)
		}
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestDistinct {
			set.add(line)
		}
	}
}

// add adds value as it is and with its escapes undone, and the base64 of each.
func (set secretSet) add(value string) {
	plain, _ := unescape(value)
	for _, text := range []string{value, plain} {
		if _, added := set[text]; added || len(text) < shortestValue || isSetting(text) {
			continue
		}
		before, after, _ := strings.Cut(text, strings.TrimFunc(text, func(r rune) bool { return !isLetter(r) }))
		set[text] = secret{text, only(text, isLetter), strings.Join(strings.Fields(before+after), "")}
		set.addBase64(text)
	}
}

// addBase64 adds three spellings: base64 works in threes, so what precedes the value
// decides which it gets. Their neighbours hold the value's first and last bits.
func (set secretSet) addBase64(value string) {
	for lead := range 3 {
		aligned := value[lead:]
		if text := base64.StdEncoding.EncodeToString([]byte(aligned[:len(aligned)/3*3])); len(text) >= shortestDistinct {
			set[text] = secret{text, only(text, isLetter), base64Alphabet}
		}
	}
}
