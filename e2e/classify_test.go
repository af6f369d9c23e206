package e2e

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"testing"

	"retryx/internal/testkit"
)

// classifyJSON runs `retryx classify --json`, whose exit code must agree with what it prints.
func (s *sandbox) classifyJSON(stderr io.Reader, args ...string) testkit.Judgement {
	s.t.Helper()
	cmd := s.command(binary, append([]string{"classify", "--json"}, args...)...)
	cmd.Stdin = stderr
	ended := s.finish(cmd)
	var got testkit.Judgement
	if err := json.Unmarshal([]byte(ended.stdout), &got); err != nil {
		s.t.Fatalf("%v: %v\n%s", args, err, ended.stderr)
	}
	if got.Retry != (ended.exit == 0) || ended.exit > 1 {
		s.t.Fatalf("%v: exit %d with %+v", args, ended.exit, got)
	}
	return got
}

func TestClassifyDecidesBothCorpora(t *testing.T) {
	t.Parallel()
	testkit.CheckCorpora(t, func(t *testing.T, c testkit.LabelledFailure) testkit.Judgement {
		s := newSandbox(t)
		s.write("stdout", c.Stdout)
		args := []string{"--exit-code", strconv.Itoa(c.Exit), "--stdout", "stdout", "--"}
		return s.classifyJSON(strings.NewReader(c.Stderr), append(args, c.Argv...)...)
	})
}

func TestTheEvidenceNamesAFailedTest(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s := newSandbox(t)
	s.write("sum.test.js", `require("node:test")("adds up", () => { throw new Error("connection refused") })`)
	for _, reporter := range []string{"tap", "spec"} {
		ended := s.finish(s.command("node", "--test", "--test-reporter", reporter, "sum.test.js"))
		if got := s.classifyJSON(strings.NewReader(ended.stdout)); got.Code != "CHECK.TEST_FAILED" || !strings.Contains(got.Evidence, "adds up") {
			t.Errorf("%s: got %+v", reporter, got)
		}
	}
}

func TestTheEvidenceNamesAHeldLock(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "git")
	s := newSandbox(t)
	s.finish(s.command("git", "init", "-q"))
	s.write(".git/index.lock", "")
	ended := s.finish(s.command("git", "add", "-A"))
	if got := s.classifyJSON(strings.NewReader(ended.stderr)); got.Code != "GIT.LOCK" || !strings.Contains(got.Evidence, "index.lock") {
		t.Errorf("got %+v", got)
	}
}

func TestClassifyFindsACauseAfter50MBOfProgress(t *testing.T) {
	t.Parallel()
	const (
		progress = "Receiving objects:  50% (503/1006)\r"
		cause    = "fatal: early EOF"
	)
	s := newSandbox(t)
	output := strings.Repeat(progress, 50<<20/len(progress)) + cause + "\n"
	if got := s.classifyJSON(strings.NewReader(output), "--", "git", "clone"); !got.Retry || got.Evidence != cause {
		t.Errorf("classify: got %+v", got)
	}
	s.write("output", output)
	testkit.Need(t, "sh")
	_, story := s.run("-n", "0", "--", "sh", "-c", "cat output >&2; exit 1")
	if len(story.Attempts) != 1 || story.Attempts[0].Code != "GIT.DISCONNECTED" {
		t.Errorf("run: got %+v", story)
	}
}
