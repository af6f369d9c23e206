package gitrepo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// WorkTree is a checkout. Paths in it are relative to its top and use slashes, as in git.
type WorkTree struct {
	git                           Git
	top, gitDir, commonDir, index string
	// own are the caller's files and folders.
	own []string
}

// Open finds the work tree that git would use. own names files and folders
// that the caller itself writes: they are neither compared nor rolled back.
func Open(ctx context.Context, git Git, own ...string) (*WorkTree, error) {
	text, err := git.output(ctx, "rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir",
		"--git-path", "index", "--show-prefix")
	lines := strings.Split(text, "\n")
	if err == nil && len(lines) < 5 {
		err = fmt.Errorf("git rev-parse printed %q", text)
	}
	if err != nil {
		return nil, fmt.Errorf("not in a git work tree: %w", err)
	}
	w := &WorkTree{top: filepath.Clean(lines[0]), gitDir: filepath.Clean(lines[1]), own: own}
	// --path-format=absolute would do this, but needs git 2.31.
	here := filepath.Join(w.top, lines[4])
	w.commonDir, w.index = absolute(here, lines[2]), absolute(here, lines[3])
	w.git = git.in(w.top).withoutHooks().withEnv("GIT_INDEX_FILE="+w.index).
		with("--git-dir", w.gitDir, "--work-tree", w.top, "--no-optional-locks")
	return w, nil
}

func (w *WorkTree) abs(path string) string { return filepath.Join(w.top, filepath.FromSlash(path)) }

// relative undoes abs, after following symbolic links.
func (w *WorkTree) relative(name string) (path string, inside bool) {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	path, err := filepath.Rel(w.top, name)
	return filepath.ToSlash(path), err == nil && filepath.IsLocal(path)
}

// nested opens the submodule or other repository at path. It returns nil for a
// linked work tree of this repository, where someone else may be at work.
func (w *WorkTree) nested(ctx context.Context, path string) *WorkTree {
	inner, err := Open(ctx, w.git.in(w.abs(path)), w.own...)
	if err != nil || inner.top != w.abs(path) || inner.commonDir == w.commonDir {
		return nil
	}
	return inner
}

// ownPaths returns the caller's files, and the logs that this process and its
// pipeline are writing: to replace one would lose the rest of the output.
func (w *WorkTree) ownPaths() pathSet {
	paths := pathSet{}
	for _, name := range append(pipelineOutputs(), w.own...) {
		if path, inside := w.relative(name); inside {
			paths[path] = true
		}
	}
	return paths
}

// isOwnStream finds a redirected stdout or stderr on systems where ownPaths cannot.
func (w *WorkTree) isOwnStream(path string) bool {
	info, err := os.Lstat(w.abs(path))
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, _ := stream.Stat(); err == nil && os.SameFile(info, open) {
			return true
		}
	}
	return false
}
