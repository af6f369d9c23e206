package command_test

import (
	"strings"
	"testing"
	"unicode"

	"retryx/internal/command"
)

func TestQuoteKeepsTheFirstWordACommand(t *testing.T) {
	t.Parallel()
	if got, want := command.Quote("a=b", "c=d"), "'a=b' c=d"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShellSyntaxGoesToAShellWhole(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"a | b", "a; b", "a > f", "a $X", `a "$X"`, "a *", "a ~", `a b\ c`, "a\nb", "a # b", "X=1 a", "cd d", "exit 3"} {
		argv, err := command.FromString(text)
		if err != nil || command.ScriptIn(argv) != command.Script(text) {
			t.Errorf("%q: got %q, %v", text, argv, err)
		}
	}
}

func TestBadStringsAreRefused(t *testing.T) {
	t.Parallel()
	for text, cause := range map[string]string{" \n": "empty", "a\x00": "NUL", "a 'b": "quote"} {
		if _, err := command.FromString(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error about %q", text, err, cause)
		}
	}
}

func FuzzFromString(f *testing.F) {
	for _, seed := range []string{`git commit -m "a b" ''`, "A=b sudo -u me sh -c 'x y' | z", "a 2>&1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		argv, err := command.FromString(text)
		if err != nil {
			return
		}
		command.ScriptIn(argv).OnlyCommand()
		command.ScriptIn(argv).Commands()
		if line := command.Quote(argv...); strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("%q is not one printable line", line)
		}
		bare := strings.NewReplacer(" ", "", "\t", "", "'", "", `"`, "")
		if !strings.HasSuffix(argv[len(argv)-1], text) && bare.Replace(strings.Join(argv, "")) != bare.Replace(text) {
			t.Errorf("%q lost something as %q", text, argv)
		}
	})
}
