package classify

import (
	"slices"
	"strings"
	"testing"

	"retryx/internal/classify/phrase"
)

// phraseLists returns the phrases of every rule but the shapes, where they can be changed.
func (t tables) phraseLists() (lists []*phrases) {
	for _, table := range append(slices.Clone(t.worded), t.ambiguous) {
		for i := range table {
			lists = append(lists, &table[i].phrases)
		}
	}
	for i := range t.numbered {
		lists = append(lists, &t.numbered[i].phrases)
	}
	for i := range t.roles {
		lists = append(lists, &t.roles[i].phrases)
	}
	return lists
}

// without returns the tables less the rule that has these phrases.
func without(list phrases) tables {
	t := builtIn()
	isIt := func(r rule) bool { return slices.Equal(r.phrases, list) }
	for i, table := range t.worded {
		t.worded[i] = slices.DeleteFunc(slices.Clone(table), isIt)
	}
	t.ambiguous = slices.DeleteFunc(t.ambiguous, isIt)
	t.shapes = slices.DeleteFunc(slices.Clone(t.shapes), isIt)
	t.numbered = slices.DeleteFunc(t.numbered, func(r numberedRule) bool { return slices.Equal(r.phrases, list) })
	t.roles = slices.DeleteFunc(slices.Clone(t.roles), func(r roleRule) bool { return slices.Equal(r.phrases, list) })
	return t
}

// checkCases also checks that some case is judged otherwise without the rule.
func checkCases(t *testing.T, list phrases, all cases) {
	t.Helper()
	others, needed := without(list), false
	for _, c := range all {
		got := classifyScript(c.output)
		if got.Code != c.code {
			t.Errorf("%q\n got %s, want %s", c.output, got.Code, c.code)
		}
		needed = needed || others.classify(failure(1, c.output), nil) != got
	}
	if !needed {
		t.Errorf("no example needs the rule with %q", list[0])
	}
}

func TestEveryRuleDecidesItsExamplesAndNoNearMiss(t *testing.T) {
	t.Parallel()
	for _, r := range builtIn().plainRules() {
		var all cases
		for _, output := range r.examples {
			all = append(all, cases{{output, r.code}}...)
		}
		checkCases(t, r.phrases, all)
		if len(r.nearMisses) == 0 {
			t.Errorf("the rule with %q has no near miss", r.phrases[0])
		}
		for _, output := range r.nearMisses {
			if got := classifyScript(output); got.Code == r.code {
				t.Errorf("%q\n got %s", output, got.Code)
			}
		}
	}
	for _, r := range builtIn().numbered {
		checkCases(t, r.phrases, r.cases)
	}
	for _, r := range builtIn().roles {
		checkCases(t, r.phrases, r.cases)
	}
}

// spelledOut returns texts that a phrase must match, with each of its choices in one.
func spelledOut(p string) []string {
	var texts []string
	for choice, more := 0, true; more; choice++ {
		fields := strings.Split(strings.NewReplacer("^", "", "#", "503", "*", "x y", "~", "x").Replace(p), " ")
		more = false
		for i, field := range fields {
			choices := strings.Split(field, "|")
			fields[i], more = choices[choice%len(choices)], more || choice+1 < len(choices)
		}
		texts = append(texts, strings.Join(fields, " "))
	}
	return texts
}

// A phrase that misuses the notation would silently never match.
func TestEveryPhraseMatchesItsOwnWords(t *testing.T) {
	t.Parallel()
	for _, list := range builtIn().phraseLists() {
		for _, p := range *list {
			for _, text := range spelledOut(p) {
				matched := false
				phrase.NewText([]string{text}).Find([]string{p}, func(phrase.Match) { matched = true })
				if !matched {
					t.Errorf("%q does not match %q", p, text)
				}
			}
		}
	}
}
