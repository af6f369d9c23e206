//go:build unix

// Not for Windows: this test runs bash, which Wine does not have.

package command

import (
	"os/exec"
	"testing"

	"retryx/internal/testkit"
)

func TestBashPutsTheShimsFirstAgain(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "bash")
	const shims = "/c/a user/" + ShimFolderPrefix + "1"
	argv := inBash("bash", putShimsFirst+`printf %s "${PATH%%:*}"`)
	for path, want := range map[string]string{"/git:" + shims + ":/bin": shims, "/git:/bin": "/git"} {
		bash := exec.Command(argv[0], argv[1:]...)
		bash.Env = []string{"PATH=" + path}
		if got, err := bash.Output(); err != nil || string(got) != want {
			t.Errorf("%s begins with %q, not %q: %v", path, got, want, err)
		}
	}
}
