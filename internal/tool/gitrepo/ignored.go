package gitrepo

import (
	"maps"
	"os"
	"path"
	"slices"
)

// missingIgnored returns, in order, the ignored files and folders that are no longer there.
func (s *Snapshot) missingIgnored() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.ignored)), func(name string) bool { return !isAbsent(s.tree.abs(name)) })
}

// renameIgnoredBack finds the ignored files that the attempt gave a name which
// is not ignored. No commit holds them, and they would be removed as new.
func (s *Snapshot) renameIgnoredBack(changed []string, disk inventory) (moved bool, err error) {
	root, err := os.OpenRoot(s.tree.top)
	if err != nil {
		return false, err
	}
	defer root.Close()
	for _, old := range s.missingIgnored() {
		was := s.disk.leftOut[old]
		// A rename changes only the ctime.
		at := slices.IndexFunc(changed, func(name string) bool {
			is := disk.files[name]
			return was.mode.IsRegular() && was.size > 0 && is.mode == was.mode && is.size == was.size && is.modified == was.modified
		})
		if at >= 0 && root.MkdirAll(path.Dir(old), 0o777) == nil && root.Rename(changed[at], old) == nil {
			moved = true
		}
	}
	return moved, nil
}
