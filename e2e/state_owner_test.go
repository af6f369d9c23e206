//go:build linux

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"retryx/internal/testkit"
)

func TestARunAsRootNeverLocksTheOwnerOut(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		testkit.Skip(t, "needs root")
	}
	const user = 54321
	for _, rootGoesFirst := range []bool{true, false} {
		s := newSandbox(t)
		if err := errors.Join(os.Chmod(filepath.Dir(s.dir), 0o755), os.Chown(s.dir, user, user)); err != nil {
			t.Fatal(err)
		}
		for _, asRoot := range []bool{rootGoesFirst, !rootGoesFirst, rootGoesFirst} {
			for _, args := range [][]string{{"run", "-q", "-n", "0", "--key", "k", "false"}, {"queue", "add", "true"}, {"queue", "drain", "-q"}} {
				cmd := s.command(binary, args...)
				if !asRoot {
					cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
				}
				if got := s.finish(cmd); got.stderr != "" {
					t.Fatalf("%v, as root %v: %s", args, asRoot, got.stderr)
				}
			}
		}
		if got := s.status().Budgets; len(got) != 1 || got[0].Attempts != 3 {
			t.Errorf("the Budgets are %+v", got)
		}
	}
}
