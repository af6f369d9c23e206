package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retryx/internal/command"
)

func TestAStringGoesToTheFirstBashThatIsNotWSLs(t *testing.T) {
	top := t.TempDir()
	var path []string
	for _, c := range []struct{ folder, want string }{
		{"System32", command.OwnShell}, {"WindowsApps", command.OwnShell}, {"Git", filepath.Join(top, "Git", "bash.exe")},
	} {
		path = append(path, filepath.Join(top, c.folder))
		if err := os.Mkdir(filepath.Join(top, c.folder), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(top, c.folder, "bash.exe"), nil, 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", strings.Join(path, ";"))
		if argv, err := command.FromString("a && b"); err != nil || argv[0] != c.want {
			t.Errorf("with a bash in %s: got %q, %v", c.folder, argv, err)
		}
	}
}
