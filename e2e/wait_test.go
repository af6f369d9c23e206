//go:build unix

package e2e

import (
	"strings"
	"testing"

	"retryx/internal/testkit"
)

func TestWait(t *testing.T) {
	runStepCases(t, map[string]stepCase{
		"shows the last attempt alone": {script: `retryx wait -- curl -fsS $URL/404,401,503,200`, requests: 4, stdout: "200\n", says: "ready", neverSay: "curl:"},
		"applies --expect":             {script: `retryx wait --expect re:201 -- curl -fsS $URL/200,201`, requests: 2, stdout: "201\n"},
		"polls a string whole":         {script: `retryx wait -c 'echo >>runs; curl -fs $URL/503,503,200'`, runs: 3, requests: 3, stdout: "200\n"},
		"stops at a once-only failure": {script: `retryx wait -- curl -fsS -d x $URL/502,200`, exit: 22, requests: 1},
		"stops if it cannot start":     {script: `retryx wait -- no-such-program`, exit: 127},
		"names the last cause":         {script: `retryx wait --deadline 2s -- sh -c 'echo "Connection refused" >&2; exit 3'`, exit: 124, says: "NET.REFUSED"},
		"leaves no mark":               {script: `retryx wait -- curl -fs -o page $URL/503,200; ls .local 2>/dev/null || true`, requests: 2},
		"refuses half an address":      {script: `retryx wait tcp://localhost`, exit: 125, says: "HOST:PORT"},
	})
}

func TestWaitSeesPostgreSQLComeUp(t *testing.T) {
	t.Parallel()
	s, database := newSandbox(t), testkit.NewPostgres(t)
	s.expect(s.retryx("wait", "tcp://"+database.Addr.String(), "--deadline", "1s"), 124, "NET.REFUSED")
	port := s.background("wait", "--events", "events", "tcp://"+database.Addr.String())
	s.awaitText("events", `"event":"retry"`)
	database.Start()
	got := s.retryx("wait", "--", "psql", "-XAt", database.URL(), "-c", "select 6 * 7")
	if s.expect(got, 0); strings.TrimSpace(got.stdout) != "42" {
		t.Errorf("stdout is %q", got.stdout)
	}
	if err := port.Wait(); err != nil {
		t.Error(err)
	}
}
