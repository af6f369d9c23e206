package gitrepo

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	modeAbsent     = "000000"
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
)

// treeEntry is what a tree or the index holds for a path.
type treeEntry struct{ path, mode, object string }

// status is what git says of a work tree.
type status struct {
	// commit is "" on an unborn branch, and branch is "" on a detached HEAD.
	commit, branch string
	// staged are the entries that differ from HEAD; of a conflict, our side.
	staged []treeEntry
	// dirty are the files whose content the index may not hold.
	dirty   []string
	ignored pathSet
	// tracked is in order.
	tracked []string
}

// readStatus takes further flags for git status. It leaves the index as it is.
func (w *WorkTree) readStatus(ctx context.Context, flags ...string) (status, error) {
	var changes, index []string
	var group errgroup.Group
	group.Go(func() (err error) {
		changes, err = w.git.records(ctx, append([]string{"status", "--porcelain=v2", "-z", "--branch",
			"--no-ahead-behind", "--no-renames", "--untracked-files=all"}, flags...)...)
		return err
	})
	group.Go(func() (err error) {
		index, err = w.git.records(ctx, "ls-files", "-v", "-z")
		return err
	})
	if err := group.Wait(); err != nil {
		return status{}, err
	}
	s := status{ignored: pathSet{}, tracked: make([]string, len(index))}
	for _, record := range changes {
		s.add(record)
	}
	for i, record := range index {
		tag, path, _ := strings.Cut(record, " ")
		s.tracked[i] = path
		// git status does not look at a file marked assume-unchanged or skip-worktree.
		if tag != "H" {
			s.dirty = append(s.dirty, path)
		}
	}
	return s, nil
}

func (w *WorkTree) readStatusWithIgnored(ctx context.Context) (status, error) {
	return w.readStatus(ctx, "--ignored=matching", "--ignore-submodules=dirty")
}

// add reads one record of porcelain format 2, as git-status(1) lays it out.
func (s *status) add(record string) {
	kind, rest, _ := strings.Cut(record, " ")
	switch kind {
	case "#":
		name, value, _ := strings.Cut(rest, " ")
		if name == "branch.oid" && value != "(initial)" {
			s.commit = value
		} else if name == "branch.head" && value != "(detached)" {
			s.branch = value
		}
	case "1": // XY sub mH mI mW hH hI path
		f := strings.SplitN(rest, " ", 8)
		if f[0][0] != '.' {
			s.staged = append(s.staged, treeEntry{f[7], f[3], f[6]})
		}
		if f[0][1] != '.' {
			s.dirty = append(s.dirty, f[7])
		}
	case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path
		f := strings.SplitN(rest, " ", 10)
		s.staged, s.dirty = append(s.staged, treeEntry{f[9], f[3], f[7]}), append(s.dirty, f[9])
	case "?":
		s.dirty = append(s.dirty, strings.TrimSuffix(rest, "/"))
	case "!":
		s.ignored[strings.TrimSuffix(rest, "/")] = true
	}
}

// listTree returns what is in a commit, by its path. It takes further flags for git ls-tree.
func (g Git) listTree(ctx context.Context, commit string, flags ...string) (map[string]treeEntry, error) {
	listing, err := g.records(ctx, slices.Concat([]string{"ls-tree", "-r", "-z"}, flags, []string{commit})...)
	entries := make(map[string]treeEntry, len(listing))
	for _, record := range listing {
		// mode type object TAB path
		fields, path, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(fields, " ")
		entries[path] = treeEntry{path, mode, fields[strings.LastIndexByte(fields, ' ')+1:]}
	}
	return entries, err
}
