package gitrepo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
)

// largestHashed is the size above which a file is compared by its times, not by its content.
const largestHashed = 1 << 20

// Mark is how a work tree stood at one moment. Taking one writes nothing.
type Mark struct {
	tree           *WorkTree
	commit, branch string
	staged         []treeEntry
	// files has a digest of each dirty file.
	files map[string]string
	// nested are the dirty submodules and the other repositories inside.
	nested map[string]*Mark
}

// Mark notes HEAD, the index and the files that git does not ignore.
func (w *WorkTree) Mark(ctx context.Context) (*Mark, error) {
	s, err := w.readStatus(ctx, "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	m := &Mark{w, s.commit, s.branch, s.staged, map[string]string{}, map[string]*Mark{}}
	for _, path := range s.dirty {
		state, err := lstat(w.abs(path))
		m.files[path] = w.digest(path, state)
		if err != nil || !state.mode.IsDir() {
			continue
		}
		if inner := w.nested(ctx, path); inner != nil {
			if m.nested[path], err = inner.Mark(ctx); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

func (w *WorkTree) digest(path string, state fileState) string {
	if state.mode.IsDir() {
		return "folder"
	}
	if state.mode.IsRegular() && state.size <= largestHashed {
		if content, err := os.ReadFile(w.abs(path)); err == nil {
			return fmt.Sprint(state.mode, sha256.Sum256(content))
		}
	}
	return fmt.Sprint(state)
}

// Changed reports whether the work tree differs from the mark. With an error it
// reports true, since nothing says that it is the same.
func (m *Mark) Changed(ctx context.Context) (bool, error) {
	now, err := m.tree.Mark(ctx)
	return err != nil || !m.equal(now), err
}

func (m *Mark) equal(now *Mark) bool {
	if m.commit != now.commit || m.branch != now.branch || !slices.Equal(m.staged, now.staged) ||
		!maps.EqualFunc(m.nested, now.nested, (*Mark).equal) {
		return false
	}
	changed := differing(m.files, now.files)
	if len(changed) == 0 {
		return true
	}
	own := m.tree.ownPaths()
	return !slices.ContainsFunc(changed, func(path string) bool { return !own.covers(path) && !m.tree.isOwnStream(path) })
}

// Ignores reports whether git ignores a path, where a Mark sees no change.
func (g Git) Ignores(ctx context.Context, path string) (bool, error) {
	listed, err := g.lookup(ctx, "check-ignore", "--", path)
	return listed != "", err
}
