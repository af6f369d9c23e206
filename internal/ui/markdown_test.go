package ui

import (
	"strings"
	"testing"
	"unicode"
)

func FuzzCodeCell(f *testing.F) {
	f.Add("a | `b` <img src=x> [c](d) @e\n# f\\|``")
	f.Fuzz(func(t *testing.T, text string) {
		cell := codeCell(text)
		inside := strings.Trim(cell, "`")
		fence := cell[:(len(cell)-len(inside))/2]
		if text != "" && (cell != fence+inside+fence || strings.Contains(inside, fence)) ||
			strings.Count(cell, "|") != strings.Count(cell, `\|`) || strings.ContainsFunc(cell, unicode.IsControl) {
			t.Errorf("%q becomes %q", text, cell)
		}
	})
}

func TestEachWordOfASummaryIsWholeOrAbsent(t *testing.T) {
	long := strings.Repeat("x", longestCell-5)
	for text, want := range map[string]string{
		"bad p_ss!w@rd<&> at https://host": "`bad p_ss!w@rd<&> at https://host`",
		"a | pass|word b":                  "`a \\| … b`",
		long + " password":                 "`" + long + " …`",
	} {
		if got := codeCell(maskable(text)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
