//go:build unix

package shim

import (
	"fmt"
	"os"
	"syscall"
)

const programSuffix = ""

func link(self, path string) error { return os.Symlink(self, path) }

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
