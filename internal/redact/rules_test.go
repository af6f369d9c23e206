package redact

import (
	"regexp"
	"strings"
	"testing"
)

// Each rule runs alone, so that no other can stand in for it.
func TestEachRuleAgreesWithItsLines(t *testing.T) {
	t.Parallel()
	marks, unmark := regexp.MustCompile(`«[^»]*»`), strings.NewReplacer("«", "", "»", "")
	for _, rules := range [][]rule{addressRules, tokenRules, pairRules} {
		for i := range rules {
			r := &rules[i]
			if len(r.masks) == 0 || len(r.spares) == 0 {
				t.Errorf("%s needs lines of both kinds", r.match.source)
			}
			for _, marked := range r.masks {
				line := unmark.Replace(marked)
				if got, want := cover(line, findByRules(rules[i:i+1], line)), marks.ReplaceAllString(marked, mask); got != want {
					t.Errorf("got  %q\nwant %q", got, want)
				}
			}
			for _, line := range r.spares {
				if got := New(nil).Text(line); got != line {
					t.Errorf("got  %q\nwant %q", got, line)
				}
			}
		}
	}
}
