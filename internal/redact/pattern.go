package redact

import (
	"regexp"
	"strings"
	"sync"
)

// rule is one way that secrets look.
type rule struct {
	// match has the secret as its last group, unless there is a function to find it.
	match pattern
	// unless, if set, exempts the matches that it is found in.
	unless pattern
	// secret, if set, returns the secret of a match, or nothing if it is harmless.
	secret func(match) span
	// masks and spares are lines that the tests run. Secrets stand between « and ».
	masks, spares []string
}

func findByRules(rules []rule, s string) []span {
	var found []span
	for i := range rules {
		r, done := &rules[i], 0
		for _, m := range r.match.findAll(s) {
			// Not reading a value twice keeps the time linear.
			if m.span(0).end <= done || r.unless.source != "" && r.unless.in(m.group(0)) {
				continue
			}
			at := m.last()
			if r.secret != nil {
				at = r.secret(m)
			}
			found, done = append(found, at), max(done, at.end)
		}
	}
	return found
}

// pattern is a regular expression that is compiled on first use.
type pattern struct {
	// keywords, if set, spare most texts the compiling: every match holds one of them, in either case.
	keywords []string
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

func (p *pattern) regexp() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}

func (p *pattern) in(s string) bool { return p.regexp().MatchString(s) }

func (p *pattern) findAll(s string) []match {
	if p.keywords != nil && !containsOneOf(strings.ToLower(s), p.keywords...) {
		return nil
	}
	var matches []match
	for _, bounds := range p.regexp().FindAllStringSubmatchIndex(s, -1) {
		matches = append(matches, match{s, bounds})
	}
	return matches
}

// match is one match of a pattern in text.
type match struct {
	text   string
	bounds []int
}

func (m match) span(group int) span {
	return span{max(0, m.bounds[2*group]), max(0, m.bounds[2*group+1])}
}

func (m match) group(group int) string { return m.span(group).of(m.text) }

func (m match) last() span { return m.span(len(m.bounds)/2 - 1) }

func (at span) onlyIf(isSecret bool) span {
	if isSecret {
		return at
	}
	return span{}
}
