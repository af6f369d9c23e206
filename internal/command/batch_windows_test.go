package command_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
	"pgregory.net/rapid"

	"retryx/internal/command"
)

func TestBatchWordsReachTheProgramWholeAndHideOperatorsFromCmd(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		argv, line := []string{"program"}, "program"
		for _, arg := range rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune(`aé """\\&|<>^()=`+"\t"))), 20, 20).Draw(t, "args") {
			word, err := command.BatchWord(arg)
			if unpaired := strings.Count(arg, `"`)%2 != 0; unpaired != (err != nil) {
				t.Fatalf("%s: error %v", arg, err)
			}
			if err == nil {
				argv, line = append(argv, arg), line+" "+word
			}
		}
		if got, err := windows.DecomposeCommandLine(line); err != nil || !slices.Equal(got, argv) {
			t.Fatalf("%s is read as %q, not %q: %v", line, got, argv, err)
		}
		parts := strings.Split(line, `"`)
		for i, part := range parts {
			if i%2 == 0 && strings.ContainsAny(part, "&|<>^()") || len(parts)%2 == 0 {
				t.Fatalf("%s has an operator outside quotes, or a quote left open", line)
			}
		}
	})
}
