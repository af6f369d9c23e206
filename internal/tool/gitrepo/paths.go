package gitrepo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pathSet holds files and folders. A folder stands for all that is in it.
type pathSet map[string]bool

func (s pathSet) covers(path string) bool {
	for !s[path] {
		slash := strings.LastIndexByte(path, '/')
		if slash < 0 {
			return false
		}
		path = path[:slash]
	}
	return true
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// followed joins without cleaning: after a symbolic link, ".." is not the folder before it.
func followed(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return base + string(filepath.Separator) + path
}

func isAbsent(name string) bool {
	_, err := os.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

func isReadable(name string) bool {
	file, err := os.Open(name)
	if err == nil {
		file.Close()
	}
	return err == nil
}

// differing returns, in order, the keys that only one map has or whose values differ.
func differing[V comparable](a, b map[string]V) []string {
	var keys []string
	for key, value := range a {
		if other, found := b[key]; !found || other != value {
			keys = append(keys, key)
		}
	}
	for key := range b {
		if _, found := a[key]; !found {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
