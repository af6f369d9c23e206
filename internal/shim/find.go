package shim

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"retryx/internal/command"
)

var self = sync.OnceValue(func() os.FileInfo {
	path, _ := os.Executable()
	info, _ := os.Stat(path)
	return info
})

// Real returns the tool that a shim stands for. word is how the shim was called.
func Real(word, name string) (path string, found bool) {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	if filepath.Base(word) == word {
		return find(dirs, name)
	}
	// Whoever saved the shim's path meant the tool behind it, and not a wrapper put first since.
	if at := slices.Index(dirs, filepath.Dir(word)); at >= 0 {
		if path, found = find(dirs[at:], name); found {
			return path, true
		}
	}
	recorded, _ := os.ReadFile(filepath.Join(filepath.Dir(word), originsFile))
	for origin := range strings.SplitSeq(string(recorded), "\n") {
		if command.NameOf(origin) == command.NameOf(name) {
			dirs = slices.Insert(dirs, 0, filepath.Dir(origin))
		}
	}
	return find(dirs, name)
}

// find returns the first program in dirs that is neither in a shim folder nor a link to this retryx.
func find(dirs []string, name string) (path string, found bool) {
	for _, dir := range dirs {
		if isFolder(dir) {
			continue
		}
		// With a separator in it, LookPath tries this one place.
		path, err := exec.LookPath(cmp.Or(dir, ".") + string(filepath.Separator) + name)
		if err != nil {
			continue
		}
		if info, err := os.Stat(path); err == nil && !os.SameFile(info, self()) {
			return path, true
		}
	}
	return "", false
}
