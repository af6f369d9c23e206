package command_test

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"

	"retryx/internal/command"
	"retryx/internal/testkit"
)

// randomLine draws from the pieces on which shells and word splitters differ.
func randomLine(random *rand.Rand) string {
	pieces := []string{
		"a", "b", "2", " ", " ", " ", "\t", "'", "'", `"`, `"`, "''", `""`, "=", "-", "%", "^", ",", "é",
		"\u00a0", "\u2003", "\v", "\f", "\r", "\n", "\xff", `\`, "$", "#", "~", "*", "!", "{", "(", ")", ";", ">", "`",
	}
	var line strings.Builder
	for range random.IntN(8) {
		line.WriteString(pieces[random.IntN(len(pieces))])
	}
	return line.String()
}

// expectBashReads checks that bash splits each line into the arguments beside it.
func expectBashReads(t *testing.T, lines []string, want [][]string) {
	t.Helper()
	testkit.Need(t, "bash")
	var script strings.Builder
	for _, line := range lines {
		script.WriteString(`printf '%s\0' ` + line + "\nprintf '\\1'\n")
	}
	bash := exec.Command("bash")
	bash.Dir, bash.Stdin = t.TempDir(), strings.NewReader(script.String())
	output, err := bash.Output()
	if err != nil {
		t.Fatal(err)
	}
	records := strings.Split(string(output), "\x00\x01")
	for i, line := range lines {
		if got := strings.Split(records[i], "\x00"); !slices.Equal(got, want[i]) {
			t.Fatalf("bash reads %q as %q, not %q", line, got, want[i])
		}
	}
}

func TestStringsRunDirectlyAreSplitAsBashDoes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	var lines []string
	var want [][]string
	for len(lines) < 5000 {
		line := "tool " + randomLine(random)
		if argv, err := command.FromString(line); err == nil && argv[len(argv)-1] != line {
			lines, want = append(lines, line), append(want, argv)
		}
	}
	expectBashReads(t, lines, want)
}

func TestBashReadsQuotedArgumentsBack(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	var lines []string
	var want [][]string
	for range 5000 {
		argv := []string{randomLine(random), randomLine(random)}
		lines, want = append(lines, command.Quote(argv...)), append(want, argv)
	}
	expectBashReads(t, lines, want)
}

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
		if err != nil || !strings.HasSuffix(argv[0], "sh") || argv[len(argv)-1] != text {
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
		if argv[len(argv)-1] != text && bare.Replace(strings.Join(argv, "")) != bare.Replace(text) {
			t.Errorf("%q lost something as %q", text, argv)
		}
	})
}
