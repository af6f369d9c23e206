package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// switchFiles moves the index and files from one commit to another. Staged and
// unstaged changes stay what they are. It does all of this or nothing.
func (w *WorkTree) switchFiles(ctx context.Context, from, to string, s *scratch) error {
	if err := w.checkNewPaths(ctx, from, to); err != nil {
		return err
	}
	// read-tree takes a file that was only touched for one that was changed.
	w.refreshIndex(ctx)
	if w.readTree(ctx, "-u", from, to) == nil {
		return nil
	}
	if err := w.mergeUncommitted(ctx, from, to, s); err != nil {
		return fmt.Errorf("keeping the uncommitted changes: %w", err)
	}
	return nil
}

// readTree changes nothing if it would overwrite a change.
func (w *WorkTree) readTree(ctx context.Context, flag, from, to string) error {
	return w.git.run(ctx, "read-tree", "--no-recurse-submodules", "-m", flag, from, to)
}

// checkNewPaths protects untracked files. git itself would overwrite those that it ignores.
func (w *WorkTree) checkNewPaths(ctx context.Context, from, to string) error {
	listing, err := w.git.records(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", from, to)
	var present []string
	for _, name := range listing {
		// A file may also stand where a folder is to be.
		for path := name; path != "."; path = filepath.Dir(path) {
			if state, err := lstat(w.abs(path)); err == nil && (path == name || !state.mode.IsDir()) {
				present = append(present, path)
			}
		}
	}
	if err != nil || len(present) == 0 {
		return err
	}
	untracked, err := w.git.withEnv("GIT_LITERAL_PATHSPECS=1").lines(ctx, append([]string{"ls-files", "--others", "--"}, present...)...)
	if len(untracked) > 0 {
		return fmt.Errorf("%w with untracked %s", ErrConflict, strings.Join(untracked, ", "))
	}
	return err
}

// mergeUncommitted is for files that have changed both here and between the commits.
func (w *WorkTree) mergeUncommitted(ctx context.Context, from, to string, s *scratch) error {
	// In a copy of the index, the unstaged changes can be staged.
	control, err := w.readControlFiles(ctx)
	if err != nil {
		return err
	}
	files := *w
	files.index = w.index + "." + filepath.Base(s.dir)
	files.git = w.git.withEnv("GIT_INDEX_FILE=" + files.index)
	defer os.Remove(files.index)
	if err := errors.Join(files.restoreIndex(control), files.git.run(ctx, "add", "--update")); err != nil {
		return err
	}
	var before, after [2]string
	for i, tree := range []*WorkTree{w, &files} {
		if before[i], err = tree.git.output(ctx, "write-tree"); err != nil {
			return err
		}
		if after[i], err = s.replay(ctx, from, before[i], to); err != nil {
			return err
		}
	}
	// git removes a file before it writes it again, so a kill could lose the only copy.
	saved, err := s.commit(ctx, before[1], from)
	if err != nil {
		return err
	}
	ref := refPrefix + filepath.Base(s.dir)
	if err := w.git.run(ctx, "update-ref", ref, saved); err != nil {
		return err
	}
	if err := w.readTree(ctx, "-i", before[0], after[0]); err != nil {
		return err
	}
	if err := files.readTree(ctx, "-u", before[1], after[1]); err != nil {
		return errors.Join(err, w.restoreIndex(control))
	}
	w.refreshIndex(ctx)
	_ = w.git.run(ctx, "update-ref", "-d", ref)
	return nil
}
