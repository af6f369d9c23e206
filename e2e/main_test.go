// Package e2e tests the built binary as its users run it.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"retryx/internal/testkit"
)

// binary is the retryx under test. Its folder leads PATH.
var binary string

func TestMain(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "retryx-e2e")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	// A test that drops to another user must still reach the binary.
	if err := os.Chmod(dir, 0o755); err != nil {
		return 0, err
	}
	// Under Wine there is no Go, and .ci/run has put the binary on PATH.
	if os.Getenv("TEST_PREBUILT") == "" {
		build := exec.Command("go", "build", "-o", dir+string(filepath.Separator), ".")
		build.Dir = testkit.Root()
		if output, err := build.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("building retryx: %w\n%s", err, output)
		}
		if err := os.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH")); err != nil {
			return 0, err
		}
	}
	if binary, err = exec.LookPath("retryx"); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// cleanEnv is an environment in which nothing of the developer's own retryx,
// git or CI set-up shows, with home as the home folder.
func cleanEnv(home string) []string {
	env := []string{
		"HOME=" + home, "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	for _, pair := range os.Environ() {
		switch name, _, _ := strings.Cut(pair, "="); strings.ToUpper(name) {
		case "PATH", "TMPDIR", "TMP", "TEMP", "SYSTEMROOT", "PATHEXT":
			env = append(env, pair)
		}
	}
	return env
}
