// Package shim puts retryx in front of the tools that can be steps: a folder of
// links to retryx, one for each such tool that is installed.
package shim

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"retryx/internal/command"
	"retryx/internal/tool"
)

const (
	folderPrefix = command.ShimFolderPrefix
	// originsFile lists where the tools were, for a shim that is called with another PATH.
	originsFile = ".origins"
)

// Folder returns the folder for this retryx and the tools now on PATH, and makes
// it if need be. A folder never changes or moves, since build systems record
// where they found a tool.
func Folder() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	var origins []string
	mayHold := index(filepath.SplitList(os.Getenv("PATH")))
	for _, name := range tool.Shimmed() {
		if path, found := find(mayHold(string(name)), string(name)); found {
			origins = append(origins, path)
		}
	}
	identity := sha256.Sum256([]byte(self + edition() + "\x00" + strings.Join(origins, "\n")))
	var failures []error
	for _, parent := range parents() {
		folder := filepath.Join(parent, fmt.Sprintf("%s%x", folderPrefix, identity[:6]))
		if err = ensure(folder, self, origins); err == nil {
			return folder, nil
		}
		failures = append(failures, err)
	}
	return "", fmt.Errorf("cannot make the shims: %w", errors.Join(failures...))
}

// parents are the user's cache, and a place for one who has no home.
func parents() []string {
	temporary := filepath.Join(os.TempDir(), "retryx-"+strconv.Itoa(os.Getuid()))
	if cache, err := os.UserCacheDir(); err == nil && filepath.IsAbs(cache) && !strings.ContainsRune(cache, filepath.ListSeparator) {
		return []string{filepath.Join(cache, "retryx"), temporary}
	}
	return []string{temporary}
}

// ensure fills the folder under another name first, so that no one sees half of it.
func ensure(folder, self string, origins []string) error {
	parent := filepath.Dir(folder)
	if err := makePrivate(parent); err != nil {
		return err
	}
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	draft, err := os.MkdirTemp(parent, "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := os.WriteFile(filepath.Join(draft, originsFile), []byte(strings.Join(origins, "\n")), 0o600); err != nil {
		return err
	}
	for _, origin := range origins {
		if self, err = link(self, filepath.Join(draft, string(command.NameOf(origin))), origin); err != nil {
			return err
		}
	}
	err = os.Rename(draft, folder)
	if _, missing := os.Stat(folder); missing == nil {
		// Another retryx may have made it first.
		return nil
	}
	return err
}

func isFolder(dir string) bool { return strings.HasPrefix(filepath.Base(dir), folderPrefix) }

// Hide takes every shim folder off this process's PATH, so that retryx itself
// finds only real tools. It returns PATH as it was, or "" if it held none.
func Hide() (original string) {
	original = os.Getenv("PATH")
	if !strings.Contains(original, folderPrefix) {
		return ""
	}
	_ = os.Setenv("PATH", strings.Join(slices.DeleteFunc(filepath.SplitList(original), isFolder), string(filepath.ListSeparator)))
	return original
}
