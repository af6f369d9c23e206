package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/windows"

	"retryx/internal/testkit"
)

// onWindows is a sandbox whose folder leads PATH, under the name that Windows gives that variable.
func onWindows(t *testing.T) *sandbox {
	t.Helper()
	testkit.Need(t, "actor")
	s := newSandbox(t)
	s.env = append(s.env, "Path="+s.dir+";"+os.Getenv("PATH"), "USERPROFILE="+s.dir, "LOCALAPPDATA="+s.path("local"), "APPDATA="+s.path("roaming"), "RETRYX_DELAY=0")
	return s
}

// words prepares a command line that needs no quotes.
func (s *sandbox) words(line string) *exec.Cmd {
	argv := strings.Fields(line)
	return s.command(argv[0], argv[1:]...)
}

func (s *sandbox) piped(input, line string) result {
	cmd := s.words(line)
	cmd.Stdin = strings.NewReader(input)
	return s.finish(cmd)
}

func (s *sandbox) expectOutput(got result, stdout string) {
	s.t.Helper()
	if s.expect(got, 0); got.stdout != stdout {
		s.t.Fatalf("stdout is %.200q, want %.200q; stderr:\n%s", got.stdout, stdout, got.stderr)
	}
}

func (s *sandbox) pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

func TestWindowsIdlePipeAllowsRetries(t *testing.T) {
	s := onWindows(t)
	// The second has a script between the pipe's owner and retryx, as a job does.
	for _, line := range []string{"retryx run -- actor flaky args", "actor call retryx run -- actor flaky args"} {
		cmd := s.words(line)
		cmd.Stdin, _ = s.pipe()
		s.expectOutput(s.finish(cmd), "[]\n")
	}
}

func TestWindowsReplaysPipedInput(t *testing.T) {
	s := onWindows(t)
	for _, input := range []string{"", "a line\r\n\x1a\x00", strings.Repeat("0123456789\n", 500_000)} {
		s.expectOutput(s.piped(input, "retryx run -- actor flaky cat"), input)
	}
	s.expectOutput(s.piped("that nobody wants", "retryx run -- actor flaky args"), "[]\n")
}

func TestWindowsLoopKeepsItsInput(t *testing.T) {
	s := onWindows(t)
	s.expectOutput(s.piped("1\n2\n", "actor loop retryx run -- actor flaky args"), "1\n[]\n2\n[]\n")
	if got := s.piped("1\n2\n", "actor loop retryx queue add -- actor cat"); !strings.Contains(got.stdout, "\n2\n") {
		t.Errorf("queue add took the loop's input: %+v", got)
	}
	s.expectOutput(s.retryx("queue", "drain", "-q"), "")
}

func TestWindowsInputLostToAParentIsAnError(t *testing.T) {
	s := onWindows(t)
	r, w := s.pipe()
	_, _ = w.WriteString("the parent's next line\n")
	cmd := s.words("retryx run -- actor args")
	cmd.Stdin = r
	s.expect(s.finish(cmd), 125, "did not read", "--stdin none")
}

func TestWindowsQueueStoresPipedInput(t *testing.T) {
	s := onWindows(t)
	s.expect(s.piped("data\n", "retryx queue add -- actor cat"), 0)
	s.expectOutput(s.retryx("queue", "drain", "-q"), "data\n")
}

func TestWindowsJobLogIsLiveAndCapturesAreHeld(t *testing.T) {
	const flaky, live, held = "retryx run -- actor flaky args", "[]\n[]\n[]\n", "[]\n"
	s := onWindows(t)
	for line, want := range map[string]string{
		"actor runner actor call " + flaky:               live,
		"actor runner actor call retryx run -- " + flaky: live,
		"actor runner actor capture " + flaky:            held,
		"actor capture actor call " + flaky:              held,
	} {
		if got := s.finish(s.words(line)); got.stdout != want {
			t.Errorf("%s: the log has %q, want %q; stderr:\n%s", line, got.stdout, want, got.stderr)
		}
	}
	s.expectOutput(s.finish(s.command("actor", "runner", "retryx", "wrap", "--", "retryx", "run", "-c", `echo "$(`+flaky+`)"`)), held)
	// One pipe for both streams is a log anywhere.
	if both, _ := s.words(flaky).CombinedOutput(); strings.Count(string(both), held) != 3 {
		t.Errorf("2>&1 is not live:\n%s", both)
	}
}

func TestWindowsReportToNULGoesNowhere(t *testing.T) {
	s := onWindows(t)
	got := s.finish(s.words("retryx run --report NUL --events nul -- actor args"))
	if s.expectOutput(got, "[]\n"); strings.Contains(got.stderr, "outcome") {
		t.Errorf("stderr is %q", got.stderr)
	}
}

func TestWindowsConcurrentRunsAreAllKept(t *testing.T) {
	const workers, each = 6, 5
	s := onWindows(t)
	var all sync.WaitGroup
	for range workers {
		all.Go(func() {
			for range each {
				if got := s.finish(s.words("retryx run -n 0 --key k --budget-attempts 1000 -- actor exit 1")); strings.Contains(got.stderr, "warning") {
					t.Error(got.stderr)
				}
			}
		})
	}
	all.Wait()
	var runs []struct{ Outcome string }
	if err := json.Unmarshal([]byte(s.retryx("history", "--json").stdout), &runs); err != nil || len(runs) != workers*each {
		t.Errorf("the history has %d of %d runs: %v", len(runs), workers*each, err)
	}
	if _, last := s.run(strings.Fields("-n 0 --key k --budget-attempts 1000 -- actor exit 1")...); last.Budget.Attempts != workers*each+1 {
		t.Errorf("the Budget has %d of %d failures", last.Budget.Attempts, workers*each+1)
	}
}

// awaitEnd waits for the process of "actor hang".
func (s *sandbox) awaitEnd() {
	pid, err := strconv.Atoi(s.read("pid"))
	if err != nil {
		s.t.Fatal(err)
	}
	if process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid)); err == nil {
		testkit.Eventually(s.t, "the grandchild to end", func() bool {
			event, _ := windows.WaitForSingleObject(process, 0)
			return event == windows.WAIT_OBJECT_0
		})
	}
}

func TestWindowsTimeoutEndsTheWholeTree(t *testing.T) {
	s := onWindows(t)
	// On a loaded machine the limit may come before the grandchild has started.
	for seconds := 2; s.read("pid") == ""; seconds *= 2 {
		s.expect(s.finish(s.words("retryx run -n 0 --timeout "+strconv.Itoa(seconds)+"s -- actor call actor hang")), 124)
	}
	s.awaitEnd()
}

func TestWindowsCommandDiesWithRetryx(t *testing.T) {
	s := onWindows(t)
	cmd := s.words("retryx run -- actor call actor hang")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the grandchild", func() bool { return s.read("pid") != "" })
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	s.awaitEnd()
}
