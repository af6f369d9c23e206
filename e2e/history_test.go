//go:build unix

package e2e

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"retryx/internal/testkit"
)

// statsRow is an entry of `retryx stats --json`.
type statsRow struct {
	Name                             string
	Runs, Recovered, Failed, Retries int
}

func (s *sandbox) stats(by string) []statsRow {
	s.t.Helper()
	got := s.retryx("stats", "--json", "--by", by)
	var rows []statsRow
	if err := json.Unmarshal([]byte(got.stdout), &rows); err != nil {
		s.t.Fatalf("stats printed %q and %q", got.stdout, got.stderr)
	}
	return rows
}

func TestConcurrentRunsAreCountedExactly(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(s *sandbox) {
		if at := slices.IndexFunc(s.env, func(pair string) bool { return strings.HasPrefix(pair, "RETRYX_STATE=") }); at >= 0 {
			// On a loaded machine, a slow answer must not pass for a dead server.
			s.env[at] += "?dial_timeout=1m&read_timeout=1m&write_timeout=1m"
		}
		var started atomic.Int32
		together(50, func() {
			for n := started.Add(1); n <= 2000; n = started.Add(1) {
				key, script := "clean", "exit 0"
				switch n % 20 {
				case 0, 1:
					key, script = "flaky", "[ $RETRYX_ATTEMPT = 2 ]"
				case 2:
					key, script = "broken", "exit 1"
				}
				s.retryx("run", "-q", "-n", "2", "-d", "0", "--budget-attempts", "10000", "--key", key, "--", "sh", "-c", script)
			}
		})
		if got := s.stats("key"); !slices.Equal(got, []statsRow{{"flaky", 200, 200, 0, 200}, {"broken", 100, 0, 100, 200}, {"clean", 1700, 0, 0, 0}}) {
			s.t.Errorf("the stats are %+v", got)
		}
	})
}

func TestKilledRunsDamageNoOtherRecord(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(s *sandbox) {
		began := time.Now()
		s.retryx("run", "--key", "spared", "--", "true")
		life := time.Since(began)
		together(4, func() {
			for range 30 {
				victim := s.command(binary, "run", "--key", "killed", "--", "true")
				if victim.Start() == nil {
					time.Sleep(rand.N(2 * life))
					_, _ = victim.Process.Kill(), victim.Wait()
				}
				s.retryx("run", "--key", "spared", "--", "true")
			}
		})
		if got := s.stats("key"); !slices.Contains(got, statsRow{Name: "spared", Runs: 121}) {
			s.t.Errorf("the stats are %+v", got)
		}
	})
}

func TestTheStoreHoldsNoArgumentAndNoOutput(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "bash")
	s := newSandbox(t)
	s.write("job", "#!/bin/sh\necho marlin; echo 'error: HTTP 503 marlin' >&2; [ $RETRYX_ATTEMPT = $2 ]\n")
	for attempt := range 3 {
		s.retryx("run", "-n", "1", "-d", "0", "--", "./job", "marlin", strconv.Itoa(attempt))
		s.retryx("run", "-n", "1", "-d", "0", "-c", "./job marlin "+strconv.Itoa(attempt)+" | cat")
	}
	var stored []byte
	_ = filepath.WalkDir(s.path(".local"), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		stored = append(stored, content...)
		return nil
	})
	if strings.Contains(string(stored), "marlin") || strings.Count(string(stored), "recovered") != 2 {
		t.Errorf("the store holds:\n%s", stored)
	}
}

func TestAHistoryThatCannotBeWrittenGoesUnnoticed(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// A limit on the size of files makes writes fail as a full disk does.
	for _, script := range []string{"ulimit -f 0; retryx run -- echo hi", "touch s.history; retryx run --state s -- echo hi"} {
		if got := s.bash(script); got != (result{stdout: "hi\n"}) {
			t.Errorf("%s: %+v", script, got)
		}
	}
}
