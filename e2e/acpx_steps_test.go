//go:build unix

package e2e

import (
	"strings"
	"testing"

	"retryx/internal/testkit"
)

func TestAcpxIsJudgedAsItIsAloneWhateverSurroundsIt(t *testing.T) {
	t.Parallel()
	// A rate limit and an empty turn are retried, and then an edit stops it.
	const mixed = "look+e429,end,tool+e529,ok"
	for _, c := range []struct {
		command, faults, says string
		exit, prompts         int
	}{
		{`-c 'acpx ARGS > log'`, mixed, "edit tool call", 1, 3},
		{`-c 'acpx ARGS | tee log'`, mixed, "edit tool call", 1, 3},
		{`-c 'cd node_modules && acpx ARGS'`, mixed, "edit tool call", 1, 3},
		{`-- flock lock acpx ARGS`, mixed, "edit tool call", 1, 3},
		{`-- npm x --offline acpx -- ARGS`, mixed, "edit tool call", 1, 3},
		{`-- pnpm acpx ARGS`, mixed, "edit tool call", 1, 3},
		{`-c 'true; flock lock acpx ARGS > log 2>&1'`, "end", "ACPX.TURN.EMPTY", 65, 2},
		{`-c 'npm x --offline -- acpx ARGS | cat'`, "tool+e529,ok", "edit tool call", 1, 1},
		{`-c 'true; pnpm exec acpx ARGS > log'`, "tool+e529,ok", "edit tool call", 1, 1},
		{`-c 'acpx ARGS > log'`, "ok", "", 0, 1},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			testkit.Need(t, "flock", "npm", "pnpm")
			b := newAgentBox(t, c.faults)
			b.write("package.json", "{}")
			got := b.bash(`mkdir -p node_modules/.bin; ln -s "$(command -v acpx)" node_modules/.bin; retryx run ` +
				strings.Replace(c.command, "ARGS", `--agent "$AGENT" exec hello`, 1))
			if b.expect(got, c.exit, c.says); len(b.prompts()) != c.prompts {
				t.Errorf("%d prompts, want %d\n%s", len(b.prompts()), c.prompts, got.stderr)
			}
		})
	}
}

func TestAStringIsRerunAsAWholeAfterATurnThatEndedWell(t *testing.T) {
	t.Parallel()
	b := newAgentBox(t, "tool+ok")
	got := b.bash(`retryx run -c 'acpx --agent "$AGENT" exec fix && { [ -e ran ] || { touch ran; echo "--- FAIL: TestIt"; exit 2; }; }'`)
	if b.expect(got, 0); len(b.prompts()) != 2 {
		t.Errorf("%d prompts:\n%s", len(b.prompts()), got.stderr)
	}
}

func TestAcpxIsCheckedAgainstTheWorkTree(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "git")
	// The quiet format hides whether the turn wrote its file.
	for faults, exit := range map[string]int{"write+say+e529,ok": 1, "say+e529,ok": 0} {
		b := newAgentBox(t, faults)
		got := b.bash(`git init -q work; cd work; retryx run -- acpx --approve-all --format quiet --agent "$AGENT" exec fix`)
		if b.expect(got, exit); len(b.prompts()) != 2-exit {
			t.Errorf("%s: %d prompts:\n%s", faults, len(b.prompts()), got.stderr)
		}
	}
}
