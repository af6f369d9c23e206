package command

import (
	"path/filepath"
	"runtime"
	"strings"
)

// Within returns what path means to a program that runs in dir.
func Within(dir, path string) string {
	// On Unix, ".." is the parent of the folder itself, not of a link that led to it.
	if runtime.GOOS != "windows" && filepath.IsAbs(dir) && strings.HasPrefix(filepath.Clean(path), "..") {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
	}
	return AfterCd(dir, path)
}

// AfterCd returns where a shell in dir is after `cd path`. To a shell, ".." leads back along a link.
func AfterCd(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
