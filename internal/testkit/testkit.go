// Package testkit holds what tests in several packages share.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// Skip skips a test that cannot run on this machine, or fails it where
// TEST_FORBID_SKIPS is set, as it is in CI.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("TEST_FORBID_SKIPS") != "" {
		t.Fatalf("skips are forbidden here: %s", reason)
	}
	if log := os.Getenv("TEST_SKIP_LOG"); log != "" {
		if err := appendLine(log, t.Name()+": "+reason); err != nil {
			t.Fatal(err)
		}
	}
	t.Skip(reason)
}

// appendLine tells scripts/test of a skip, which go test shows only among all else with -v.
func appendLine(path, line string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(line + "\n")
	return err
}

// Need skips the test unless every program is on PATH.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Skip(t, "needs "+program+" on PATH")
		}
	}
}

// Root returns the project's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Eventually waits until done holds. Its limit only keeps a broken test from hanging.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
