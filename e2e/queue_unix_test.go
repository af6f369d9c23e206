//go:build unix

package e2e

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

type listedItem struct {
	Status   string
	Attempts int
}

func (s *sandbox) queued() []listedItem {
	s.t.Helper()
	var items []listedItem
	if err := json.Unmarshal([]byte(s.retryx("queue", "list", "--json").stdout), &items); err != nil {
		s.t.Fatal(err)
	}
	return items
}

func (s *sandbox) enqueue(args ...string) {
	s.t.Helper()
	s.expect(s.retryx(append([]string{"queue", "add"}, args...)...), 0)
}

func TestADeferredPushLandsWhenDrainedElsewhere(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.server.Stop()
	g.expect(g.bash("cd work && retryx run --defer -d 1ms -- git push"), 75, "deferred")
	if err := g.server.Start(); err != nil {
		t.Fatal(err)
	}
	g.expect(g.bash("cd / && retryx queue drain --wait"), 0)
	g.expectOnServer("ours", "base")
}

func TestQueuedArgumentsComeBackByteForByte(t *testing.T) {
	t.Parallel()
	s, args := newSandbox(t), []string{"", "two words", "\xff\xfe", "a\nb", "$HOME", `"'\`}
	s.enqueue(append([]string{"--", "printf", `%s\0`}, args...)...)
	if got := s.retryx("queue", "drain").stdout; got != strings.Join(args, "\x00")+"\x00" {
		t.Errorf("the command got %q", got)
	}
}

func TestFourDrainersRunEachItemOnce(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	var want []string
	for i := range 300 {
		want = append(want, strconv.Itoa(i))
		s.enqueue("--", "sh", "-c", "echo "+want[i]+" >> ran")
	}
	together(4, func() { s.retryx("queue", "drain") })
	got := strings.Fields(s.read("ran"))
	if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("%d items ran: %v", len(got), got)
	}
}

func TestAStoppedDrainerLeavesItsItemUncharged(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		s := newSandbox(t)
		// No loop: bash drops an interrupt that arrives just as a child exits.
		s.enqueue("-c", "echo started >> log; [ -e go ] || exec sleep 600")
		drainer := s.background("queue", "drain")
		s.awaitText("log", "started")
		s.expect(s.retryx("queue", "drain"), 75)
		_ = drainer.Process.Signal(signal)
		_ = drainer.Wait()
		status, _ := drainer.ProcessState.Sys().(syscall.WaitStatus)
		if got := s.queued(); status.Signal() != signal || got[0] != (listedItem{"pending", 0}) {
			t.Fatalf("after %v the drainer %v, and the item is %+v", signal, drainer.ProcessState, got)
		}
		s.write("go", "")
		if s.expect(s.retryx("queue", "drain"), 0); s.read("log") != "started\nstarted\n" {
			t.Errorf("the log is %q", s.read("log"))
		}
	}
}

func TestParallelItemsKeepTheirLinesWhole(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// Each writes half a line, and goes on only when the other has too.
	for _, names := range []string{"me=a other=b", "me=b other=a"} {
		s.enqueue("-c", names+`; printf $me; printf $me >&2; touch $me; until [ -e $other ]; do sleep 0.01; done; printf $me; echo $me >&2`)
	}
	got := s.retryx("queue", "drain", "-q", "--jobs", "2")
	if got.stdout != "aabb" && got.stdout != "bbaa" || got.stderr != "aa\nbb\n" && got.stderr != "bb\naa\n" {
		t.Errorf("the output is %q and %q", got.stdout, got.stderr)
	}
}

func TestAFullDiskLosesNoItemAndDefersNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.enqueue("--", "true")
	// A limit on the size of files makes writes fail as a full disk does.
	s.expect(s.bash(`trap '' XFSZ; ulimit -f 0; retryx queue add -- false`), 125, "too large")
	s.expect(s.bash(`trap '' XFSZ; ulimit -f 0; retryx run --defer -n 0 -c '`+refusedScript+`'`), 7, "not deferred")
	if got := s.queued(); len(got) != 1 {
		t.Errorf("the queue holds %+v", got)
	}
}
