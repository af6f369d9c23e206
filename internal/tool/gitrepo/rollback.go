package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// rollback undoes one attempt in one repository.
type rollback struct {
	*Snapshot
	ref  string
	kept Kept
	// work describes the attempt's commit, and has no files.
	work commit
	// index is the attempt's index.
	index commit
}

// run restores HEAD and the index first, and the ignore rules next. git then
// says what is ignored as it would have before the attempt.
func (r *rollback) run(ctx context.Context) error {
	if err := errors.Join(r.restoreStash(ctx), r.restoreHeadAndIndex(ctx)); err != nil {
		return err
	}
	if err := r.restoreChangedFiles(ctx); err != nil || r.kept.Ref == "" {
		return err
	}
	// The files are new, and git diff-index would take each for a changed one.
	r.tree.refreshIndex(ctx)
	if control, err := r.tree.readControlFiles(ctx); err == nil {
		r.control = control
	}
	r.disk.awaitNextTick()
	return nil
}

// restoreChangedFiles looks at the tree again after each change to what git
// would list: a move, or the return of a level of ignore rules.
func (r *rollback) restoreChangedFiles(ctx context.Context) error {
	r.disk.loadAll()
	done := pathSet{}
	for last := false; !last; {
		now, err := r.tree.readStatusWithIgnored(ctx)
		if err != nil {
			return err
		}
		disk := r.takeInventory(now)
		if moved, err := r.moveNewRepositories(disk); err != nil {
			return err
		} else if moved {
			continue
		}
		paths := slices.DeleteFunc(r.changedPaths(disk), func(path string) bool { return done[path] })
		if moved, err := r.renameIgnoredBack(paths, disk); err != nil {
			return err
		} else if moved {
			continue
		}
		rules := outermostIgnoreFiles(paths)
		if last = len(rules) == 0; !last {
			paths = withParents(paths, rules)
		}
		if err := r.keepAndRestore(ctx, paths, disk); err != nil {
			return err
		}
		for _, path := range rules {
			done[path] = true
		}
	}
	return nil
}

func (r *rollback) restoreHeadAndIndex(ctx context.Context) error {
	now, err := r.tree.readStatus(ctx, "--untracked-files=no", "--ignore-submodules=dirty")
	if err != nil {
		return err
	}
	refs, refsErr := r.tree.readRefs(ctx)
	control, controlErr := r.tree.readControlFiles(ctx)
	if err := errors.Join(refsErr, controlErr); err != nil {
		return err
	}
	r.index = indexCommit(now)
	r.work = commit{message: "What a failed attempt left\n\nHEAD was " + refs.head, base: r.commit}
	r.work.parents = append([]string{now.commit, previousCommit, r.commit}, control.commits()...)
	moved := r.tree.movedBranches(r.refs, refs)
	for _, branch := range moved {
		r.work.message += fmt.Sprintf("\n%s was %s", branch, cmp.Or(refs.branches[branch], "deleted"))
		r.work.parents = append(r.work.parents, refs.branches[branch])
	}
	sameOperation := maps.Equal(control.operation, r.control.operation)
	if sameOperation && len(moved) == 0 && refs.head == r.refs.head && bytes.Equal(control.index, r.control.index) {
		return nil
	}
	if err := r.keep(ctx, commit{}); err != nil {
		return err
	}
	if err := r.tree.restoreIndex(r.control); err != nil {
		return err
	}
	if err := r.tree.restoreRefs(ctx, r.refs, refs); err != nil || sameOperation {
		return err
	}
	return r.tree.restoreOperation(ctx, r.control)
}

// takeInventory lists again what the snapshot listed, and skips again what it skipped.
func (s *Snapshot) takeInventory(now status) inventory {
	own := s.tree.ownPaths()
	disk := s.tree.scan(func(path string) bool {
		_, known := s.disk.files[path]
		return own[path] || s.disk.skipped[path] || !known && now.ignored.covers(path)
	})
	disk.loadAll()
	// Of the new files, only those that git lists are certain not to be ignored.
	slices.Sort(now.dirty)
	for path, state := range disk.files {
		if _, known := s.disk.files[path]; !known && !state.mode.IsDir() {
			_, isDirty := slices.BinarySearch(now.dirty, path)
			if _, isTracked := slices.BinarySearch(now.tracked, path); !isDirty && !isTracked {
				disk.skip(path)
			}
		}
	}
	return disk
}

// keep adds changes to the attempt's commit.
func (r *rollback) keep(ctx context.Context, changes commit) error {
	work := r.work
	work.entries, work.files = changes.entries, changes.files
	id, err := r.tree.save(ctx, r.ref, r.index, work)
	if err == nil {
		r.kept.Ref, r.work.base = r.ref, id
	}
	return err
}

// moveNewRepositories moves away each .git folder that the attempt made, since
// no commit can hold one. A .git file belongs to a submodule or a linked work
// tree, which git has on record, and so it stays.
func (r *rollback) moveNewRepositories(disk inventory) (moved bool, err error) {
	for _, folder := range disk.repositories {
		from := r.tree.abs(folder + "/.git")
		if state, _ := lstat(from); !state.mode.IsDir() || slices.Contains(r.disk.repositories, folder) {
			continue
		}
		if slices.ContainsFunc(r.nested, func(inner *Snapshot) bool { return isAbsent(inner.tree.gitDir) }) {
			return false, fmt.Errorf("%s may be a repository that was there before, under a new name", folder)
		}
		r.kept.Folder = filepath.Join(r.tree.commonDir, strings.TrimPrefix(r.ref, "refs/"))
		to := filepath.Join(r.kept.Folder, folder+".git")
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(from, to)); err != nil {
			return false, err
		}
		moved = true
	}
	return moved, nil
}

// changedPaths returns, in order, what differs from the snapshot outside the repositories inside.
func (s *Snapshot) changedPaths(disk inventory) []string {
	repositories := pathSet{}
	for _, folder := range slices.Concat(s.disk.repositories, disk.repositories) {
		repositories[folder] = true
	}
	return slices.DeleteFunc(differing(s.disk.files, disk.files), func(name string) bool {
		return repositories.covers(path.Dir(name)) || slices.Contains(disk.repositories, name) || s.disk.skipped.covers(name)
	})
}

// outermostIgnoreFiles picks those nearest the top, whose rules may hide the others.
func outermostIgnoreFiles(paths []string) []string {
	var files []string
	for _, name := range paths {
		if path.Base(name) != ".gitignore" {
			continue
		}
		if len(files) > 0 && strings.Count(name, "/") < strings.Count(files[0], "/") {
			files = nil
		}
		if len(files) == 0 || strings.Count(name, "/") == strings.Count(files[0], "/") {
			files = append(files, name)
		}
	}
	return files
}

// withParents picks files from paths, with what lies above and below each.
func withParents(paths, files []string) []string {
	return slices.DeleteFunc(paths, func(name string) bool {
		return !slices.ContainsFunc(files, func(file string) bool {
			return strings.HasPrefix(file+"/", name+"/") || strings.HasPrefix(name, file+"/")
		})
	})
}

func (r *rollback) keepAndRestore(ctx context.Context, paths []string, disk inventory) error {
	if len(paths) == 0 {
		return nil
	}
	changes := r.tree.commitOf(paths, disk)
	for _, path := range paths {
		if was, existed := r.disk.files[path]; existed && !was.mode.IsDir() && disk.files[path].mode.IsDir() {
			changes.entries = append(changes.entries, treeEntry{path: path, mode: modeAbsent})
		}
	}
	if err := r.keep(ctx, changes); err != nil {
		return err
	}
	return r.restoreFiles(ctx, paths, disk)
}
