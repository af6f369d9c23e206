package gitrepo

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// RemoveLocks is for after an attempt that was killed. It removes the locks
// that were made in the repository while the attempt ran, unless a living
// process may hold one.
func (g Git) RemoveLocks(ctx context.Context, began, ended time.Time) {
	if mayBeHeld(nil, nil) {
		// This system does not show who holds what.
		return
	}
	gitDir, err := g.output(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return
	}
	if common, err := os.ReadFile(filepath.Join(gitDir, "commondir")); err == nil {
		gitDir = absolute(gitDir, strings.TrimSpace(string(common)))
	}
	locks := locksMade(gitDir, began, ended)
	if len(locks) == 0 {
		return
	}
	top, _ := g.output(ctx, "rev-parse", "--show-toplevel")
	listing, _ := g.output(ctx, "worktree", "list", "--porcelain")
	folders := []string{gitDir}
	for _, line := range split(listing+"\nworktree "+top, "\n") {
		if folder, ok := strings.CutPrefix(line, "worktree "); ok && folder != "" {
			folders = append(folders, folder)
		}
	}
	if mayBeHeld(slices.Collect(maps.Keys(locks)), folders) {
		return
	}
	for lock, was := range locks {
		// A git that has started since may have a new lock of the same name.
		if now, _ := lstat(lock); now == was {
			os.Remove(lock)
		}
	}
}

func locksMade(gitDir string, began, ended time.Time) map[string]fileState {
	locks := map[string]fileState{}
	_ = filepath.WalkDir(gitDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // The other folders are still worth a look.
		}
		if entry.IsDir() && (entry.Name() == "hooks" || entry.Name() == "lfs" ||
			len(entry.Name()) == 2 && filepath.Base(filepath.Dir(name)) == "objects") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".lock") {
			return nil
		}
		if state, err := lstat(name); err == nil && state.mode.IsRegular() && state.madeBetween(began, ended) {
			locks[name] = state
		}
		return nil
	})
	return locks
}
