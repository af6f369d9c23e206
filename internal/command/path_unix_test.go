//go:build unix

package command

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAProgramAndAShellLeaveALinkDifferently(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err := errors.Join(err, os.MkdirAll(root+"/real/work", 0o700), os.Symlink("real/work", root+"/link")); err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		Within(root+"/link", "../out"): root + "/real/out", Within(root+"/link", "out"): root + "/link/out",
		AfterCd(root+"/link", "../out"): root + "/out", Within(root+"/link", "/out"): "/out",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
