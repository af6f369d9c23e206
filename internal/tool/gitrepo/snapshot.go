package gitrepo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// Snapshot is how a work tree stood before an attempt. Its files and
// index are in a commit under refs/retryx/, which outlasts a kill.
type Snapshot struct {
	tree *WorkTree
	// name is the folder under refs/retryx/ for this run.
	name   string
	commit string
	refs   refs
	// control are the index and the files of a merge or rebase under way.
	control controlFiles
	disk    inventory
	staged  []treeEntry
	ignored pathSet
	stash   []reflogEntry
	nested  []*Snapshot
	// gitFile is the content of a submodule's .git.
	gitFile   []byte
	rollbacks int
}

// Snapshot saves HEAD, the branches, the index and the files that git does not
// ignore, here and in each repository inside. It changes none of them.
func (w *WorkTree) Snapshot(ctx context.Context) (*Snapshot, error) {
	return w.snapshot(ctx, time.Now().UTC().Format("20060102-150405-")+strings.ToLower(rand.Text()[:4]), 0)
}

// Renew makes the tree as it stands the one to go back to.
func (s *Snapshot) Renew(ctx context.Context) error {
	fresh, err := s.tree.snapshot(ctx, s.name, s.rollbacks)
	if err == nil {
		*s = *fresh
	}
	return err
}

func (w *WorkTree) snapshot(ctx context.Context, name string, rollbacks int) (*Snapshot, error) {
	s := &Snapshot{tree: w, name: name, rollbacks: rollbacks}
	var now status
	var filtered []string
	var group errgroup.Group
	group.Go(func() (err error) { now, err = w.readStatusWithIgnored(ctx); return err })
	group.Go(func() (err error) { s.refs, err = w.readRefs(ctx); return err })
	group.Go(func() (err error) { s.control, err = w.readControlFiles(ctx); return err })
	group.Go(func() (err error) { filtered, err = w.filteredFiles(ctx); return err })
	group.Go(func() error { s.stash = w.git.reflog(ctx, stashRef); return nil })
	group.Go(func() error { w.prune(ctx, time.Now()); return nil })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	own := w.ownPaths()
	s.staged, s.ignored = now.staged, now.ignored
	s.disk = w.scan(func(path string) bool { return own[path] || now.ignored[path] })
	files := w.commitOf(append(now.dirty, filtered...), s.disk)
	files.message = "The files before an attempt"
	files.parents = append([]string{previousCommit}, s.control.commits()...)
	var err error
	if s.commit, err = w.save(ctx, s.StartRef(), indexCommit(now), files); err != nil {
		return nil, err
	}
	s.gitFile, _ = os.ReadFile(w.abs(".git"))
	if err := s.addNested(ctx); err != nil {
		return nil, errors.Join(err, s.Discard(ctx))
	}
	s.disk.awaitNextTick()
	return s, nil
}

func (s *Snapshot) addNested(ctx context.Context) error {
	for _, path := range s.disk.repositories {
		if inner := s.tree.nested(ctx, path); inner != nil {
			snapshot, err := inner.snapshot(ctx, s.name, s.rollbacks)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			s.nested = append(s.nested, snapshot)
		}
	}
	return nil
}

func indexCommit(now status) commit {
	return commit{message: "The index", parents: []string{now.commit}, entries: now.staged}
}

// filteredFiles returns the tracked files that have a clean filter. One that
// strips a notebook's output leaves git calling a file clean that it cannot
// give back. Git LFS can give its files back, and they are large.
func (w *WorkTree) filteredFiles(ctx context.Context) ([]string, error) {
	keys, err := w.git.lookup(ctx, "config", "--name-only", "--get-regexp", `^filter\..*\.(clean|process)$`)
	keys = strings.NewReplacer("filter.lfs.clean", "", "filter.lfs.process", "").Replace(keys)
	if err != nil || strings.TrimSpace(keys) == "" {
		return nil, err
	}
	return w.git.withEnv("GIT_LITERAL_PATHSPECS=0").
		records(ctx, "ls-files", "-z", "--", ".", ":(exclude,attr:!filter)", ":(exclude,attr:filter=lfs)")
}

// commitOf describes paths as they are on disk. A file that must stay as it
// is, or cannot be read, is marked as skipped in disk.
func (w *WorkTree) commitOf(paths []string, disk inventory) commit {
	c := commit{files: map[string]fileState{}}
	for _, path := range paths {
		disk.load(path[:strings.LastIndexByte(path, '/')+1])
		state, exists := disk.files[path]
		switch {
		case disk.skipped.covers(path) || state.mode.IsDir():
		case !exists:
			c.entries = append(c.entries, treeEntry{path: path, mode: modeAbsent})
		case w.isOwnStream(path) || state.mode.IsRegular() && !isReadable(w.abs(path)):
			disk.skip(path)
		default:
			c.files[path] = state
		}
	}
	return c
}

// StartRef holds the files as they were. Its first parent holds the index.
func (s *Snapshot) StartRef() string { return refPrefix + s.name + "/start" }

// Discard deletes StartRef. The refs of failed attempts stay, and still lead to its commit.
func (s *Snapshot) Discard(ctx context.Context) error {
	err := s.tree.git.run(ctx, "update-ref", "-d", s.StartRef())
	for _, inner := range s.nested {
		err = errors.Join(err, inner.Discard(ctx))
	}
	return err
}

// Mark notes how the snapshot's work tree stands now.
func (s *Snapshot) Mark(ctx context.Context) (*Mark, error) { return s.tree.Mark(ctx) }

// Differs reports whether a rollback would have anything to do, or that it cannot be told.
func (s *Snapshot) Differs(ctx context.Context) bool {
	now, statusErr := s.tree.readStatusWithIgnored(ctx)
	refs, refsErr := s.tree.readRefs(ctx)
	s.disk.loadAll()
	disk := s.takeInventory(now)
	return statusErr != nil || refsErr != nil || refs.head != s.refs.head || len(s.tree.movedBranches(s.refs, refs)) > 0 ||
		!slices.Equal(now.staged, s.staged) || len(s.changedPaths(disk)) > 0 || len(disk.repositories) != len(s.disk.repositories) ||
		slices.ContainsFunc(s.nested, func(inner *Snapshot) bool { return inner.Differs(ctx) })
}

// Restores reports whether a rollback undoes the edits in a folder. It does not in
// one that is outside the work tree, ignored, or part of a linked work tree.
func (s *Snapshot) Restores(ctx context.Context, folder string) bool {
	path, inside := s.tree.relative(folder)
	if !inside || path == "." {
		return inside
	}
	for _, inner := range s.nested {
		if _, inside := inner.tree.relative(folder); inside {
			return inner.Restores(ctx, folder)
		}
	}
	// A name that leads nowhere may be one that the agent expands, such as ~/notes.
	if isAbsent(folder) {
		return false
	}
	if found, err := Open(ctx, s.tree.git.in(folder)); err == nil && found.top != s.tree.top && found.commonDir == s.tree.commonDir {
		return false
	}
	ignored, err := s.tree.git.Ignores(ctx, "./"+path)
	return err == nil && !ignored
}

// Kept says where a failed attempt's work is.
type Kept struct {
	// Ref is "" if the attempt changed nothing. A repository inside has a ref of the same name.
	Ref string
	// Folder holds the .git folders that the attempt made, if it made any.
	Folder string
	// Missing are the ignored files and folders that are gone, and cannot be put back.
	Missing []string
}

// Rollback puts back all that the snapshot saved. Each thing is committed
// under refs/retryx/ before it is changed, so a kill or an error loses nothing.
func (s *Snapshot) Rollback(ctx context.Context) (Kept, error) {
	s.rollbacks++
	r := rollback{Snapshot: s, ref: fmt.Sprintf("%s%s/attempt-%d", refPrefix, s.name, s.rollbacks)}
	err := r.run(ctx)
	for _, inner := range s.nested {
		if err != nil {
			break
		}
		var kept Kept
		if kept, err = inner.rollbackNested(ctx); err != nil {
			err = fmt.Errorf("%s: %w", inner.tree.top, err)
		}
		if kept.Ref != "" && r.kept.Ref == "" {
			err = errors.Join(err, r.keep(ctx, commit{}))
		}
	}
	r.kept.Missing = s.missingIgnored()
	return r.kept, err
}

// rollbackNested first gives back its .git to a submodule whose folder was emptied.
func (s *Snapshot) rollbackNested(ctx context.Context) (Kept, error) {
	if resolved, _ := filepath.EvalSymlinks(s.tree.top); resolved != s.tree.top {
		return Kept{}, errors.New("the repository has been moved")
	}
	if _, err := os.Lstat(s.tree.abs(".git")); err != nil && s.gitFile != nil {
		if err := os.WriteFile(s.tree.abs(".git"), s.gitFile, 0o666); err != nil {
			return Kept{}, err
		}
	}
	return s.Rollback(ctx)
}
