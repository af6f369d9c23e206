package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retryx/internal/testkit"
)

// sandbox is a user's home and working folder, with its own retryx state.
type sandbox struct {
	t   *testing.T
	dir string
	env []string
}

// result is how a process ended. Its exit is -1 if a signal killed it.
type result struct {
	stdout, stderr string
	exit           int
}

// report is the file that --report writes.
type report struct {
	Outcome  string
	Reason   string
	ExitCode int `json:"exit_code"`
	Decision string
	Key      string
	Budget   struct{ Attempts, Resets int }
	Attempts []struct {
		ExitCode    int `json:"exit_code"`
		Class, Code string
		DelayMS     int `json:"delay_ms"`
	}
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	dir := t.TempDir()
	return &sandbox{t: t, dir: dir, env: cleanEnv(dir)}
}

// command prepares a process in the sandbox. It is killed if it hangs or outlives the test.
func (s *sandbox) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.dir, s.env, 30*time.Second
	return cmd
}

// finish runs cmd to its end. It may be called from any goroutine.
func (s *sandbox) finish(cmd *exec.Cmd) result {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.t.Errorf("%v: %v", cmd.Args, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (s *sandbox) retryx(args ...string) result {
	s.t.Helper()
	return s.finish(s.command(binary, args...))
}

func (s *sandbox) bash(script string) result {
	s.t.Helper()
	testkit.Need(s.t, "bash")
	return s.finish(s.command("bash", "-c", script))
}

// run calls `retryx run` with args, and returns its report too.
func (s *sandbox) run(args ...string) (result, report) {
	s.t.Helper()
	ended := s.retryx(append([]string{"run", "--report", s.path("report.json")}, args...)...)
	var parsed report
	if err := json.Unmarshal([]byte(s.read("report.json")), &parsed); err != nil {
		s.t.Fatalf("the report does not parse: %v\n%s", err, ended.stderr)
	}
	return ended, parsed
}

func (s *sandbox) path(name string) string { return filepath.Join(s.dir, name) }

// write makes an executable file.
func (s *sandbox) write(name, content string) {
	s.t.Helper()
	if err := os.WriteFile(s.path(name), []byte(content), 0o700); err != nil {
		s.t.Fatal(err)
	}
}

// read returns a file's content, or "" if there is no such file.
func (s *sandbox) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		s.t.Fatal(err)
	}
	return string(content)
}

// expect checks the exit code, and that stderr holds each phrase.
func (s *sandbox) expect(got result, exit int, phrases ...string) {
	s.t.Helper()
	if got.exit != exit {
		s.t.Fatalf("exit %d, want %d; stderr:\n%s", got.exit, exit, got.stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(got.stderr, phrase) {
			s.t.Fatalf("stderr lacks %q:\n%s", phrase, got.stderr)
		}
	}
}
