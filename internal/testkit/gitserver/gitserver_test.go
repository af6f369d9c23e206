//go:build unix

// Not for Windows: these tests run git, which Wine does not have.

package gitserver_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"retryx/internal/testkit/gitserver"
)

func TestFaultsReachRealGitInOrder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server, err := gitserver.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	git := func(want string, args ...string) {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if output, _ := cmd.CombinedOutput(); !strings.Contains(string(output), want) {
			t.Fatalf("git %v lacks %q:\n%s", args, want, output)
		}
	}
	// Past 1 MiB, git sends the pack in chunks.
	large := make([]byte, 2<<20)
	rand.Read(large)
	if err := os.WriteFile(filepath.Join(dir, "large"), large, 0o600); err != nil {
		t.Fatal(err)
	}
	git("Initialized", "init", "-b", "main")
	git("large", "add", "-v", "large")
	git("1 file changed", "commit", "-m", "Add a file")

	server.Fail(gitserver.Status(502), gitserver.Reset(), gitserver.Status(413).InUpload())
	for _, want := range []string{"error: 502", "unable to access", "RPC failed; HTTP 413"} {
		git(want, "push", server.URL(), "main")
	}
	server.Stop()
	git("connect", "push", server.URL(), "main")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	git("[new branch]", "push", server.URL(), "main")
	if got := server.Visits(); got != 4 {
		t.Errorf("%d visits, want 4", got)
	}
}
