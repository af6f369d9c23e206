//go:build unix

// Not for Windows: these tests compare with bash, which Wine does not have.

package command_test

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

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
