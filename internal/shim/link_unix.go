//go:build unix

package shim

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// ToolName returns the tool that a shim started as argv0 stands for.
func ToolName(argv0 string) string { return filepath.Base(argv0) }

// index returns a function that lists the folders in which to look for a tool: here, all of them.
func index(dirs []string) func(name string) []string { return func(string) []string { return dirs } }

// edition is empty, since a symbolic link leads to whichever retryx is installed.
func edition() string { return "" }

// link makes the shim at path for the tool at origin. It returns the retryx for the next one to link to.
func link(self, path, _ string) (string, error) { return self, os.Symlink(self, path) }

// makePrivate refuses a folder in which someone else could plant a program.
func makePrivate(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Geteuid() || info.IsDir() && info.Mode()&0o022 != 0 {
		return fmt.Errorf("%s is not private to this user", folder)
	}
	return nil
}
