package shim

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

var self = sync.OnceValue(func() os.FileInfo {
	path, _ := os.Executable()
	info, _ := os.Stat(path)
	return info
})

// Find returns the real tool: the first on PATH that is neither in a shim folder
// nor a link to this retryx.
func Find(name string) (path string, found bool) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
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
