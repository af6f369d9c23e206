package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// scratch is a temporary linked work tree. It is sparse, so it costs little in a large repository.
type scratch struct {
	git, owner Git
	dir        string
}

func (g Git) addScratch(ctx context.Context, commit string) (*scratch, error) {
	dir, err := os.MkdirTemp("", "retryx-rebase-")
	if err != nil {
		return nil, err
	}
	s := &scratch{owner: g, dir: dir}
	s.git = g.in(dir).with("-c", "core.sparseCheckout=true", "-c", "core.sparseCheckoutCone=false", "-c", "index.sparse=false",
		"-c", "core.fsmonitor=", "-c", "submodule.recurse=false", "-c", "rerere.enabled=false", "-c", "rebase.updateRefs=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false")
	if err := s.populate(ctx, commit); err != nil {
		s.remove(context.WithoutCancel(ctx))
		return nil, err
	}
	return s, nil
}

func (s *scratch) populate(ctx context.Context, commit string) error {
	if err := s.owner.run(ctx, "worktree", "add", "--quiet", "--detach", "--no-checkout", s.dir, commit); err != nil {
		return err
	}
	patterns, err := s.git.output(ctx, "rev-parse", "--git-path", "info/sparse-checkout")
	if err != nil {
		return err
	}
	patterns = absolute(s.dir, patterns)
	// The attributes say how files are merged.
	if err := errors.Join(os.MkdirAll(filepath.Dir(patterns), 0o777), os.WriteFile(patterns, []byte(".gitattributes\n"), 0o666)); err != nil {
		return err
	}
	if s.git.run(ctx, "var", "GIT_COMMITTER_IDENT") != nil {
		// The job gave its identity to git commit alone.
		identity, _ := s.git.output(ctx, "log", "-1", "--no-show-signature", "--format=%cn%n%ce", commit)
		name, email, _ := strings.Cut(identity, "\n")
		s.git = s.git.with("-c", "user.name="+name, "-c", "user.email="+email)
	}
	return s.reset(ctx, commit)
}

func (s *scratch) reset(ctx context.Context, commit string) error {
	return s.git.run(ctx, "reset", "--quiet", "--hard", commit)
}

func (s *scratch) remove(ctx context.Context) {
	_ = s.owner.run(ctx, "worktree", "remove", "--force", s.dir)
	os.RemoveAll(s.dir)
}

// merge runs a subcommand that may stop at a conflict.
func (s *scratch) merge(ctx context.Context, args ...string) error {
	err := s.git.run(ctx, args...)
	if err == nil {
		return nil
	}
	if paths, _ := s.git.records(ctx, "diff-files", "--name-only", "--diff-filter=U", "-z"); len(paths) > 0 {
		return fmt.Errorf("%w in %s", ErrConflict, strings.Join(paths, ", "))
	}
	return err
}

// rebase puts the commits after upstream and up to old on top of onto, and returns the new tip.
func (s *scratch) rebase(ctx context.Context, upstream, old, onto string) (string, error) {
	if err := s.merge(ctx, "rebase", "--quiet", "--rebase-merges", "--no-autosquash", "--no-autostash", "--onto", onto, upstream); err != nil {
		return "", err
	}
	tip, err := s.git.output(ctx, "rev-parse", "HEAD")
	if err != nil {
		return "", err
	}
	if merges, err := s.git.output(ctx, "rev-list", "--merges", "-1", upstream+".."+old); err != nil || merges == "" {
		return tip, err
	}
	// git makes each merge anew, and silently drops what was edited by hand in one.
	base, err := s.git.output(ctx, "merge-base", upstream, old)
	if err != nil {
		return "", err
	}
	whole, err := s.replay(ctx, base, old+"^{tree}", onto)
	if err == nil && s.git.run(ctx, "diff-tree", "--quiet", whole, tip) != nil {
		err = fmt.Errorf("%w: a merge commit has changes of its own, which a rebase would drop", ErrConflict)
	}
	return tip, err
}

// replay applies to onto the changes between the commit base and tree, and returns the resulting tree.
func (s *scratch) replay(ctx context.Context, base, tree, onto string) (string, error) {
	changes, err := s.commit(ctx, tree, base)
	if err == nil {
		err = s.reset(ctx, onto)
	}
	if err == nil {
		err = s.merge(ctx, "cherry-pick", "--no-commit", changes)
	}
	if err != nil {
		return "", err
	}
	return s.git.output(ctx, "write-tree")
}

func (s *scratch) commit(ctx context.Context, tree, parent string) (string, error) {
	return s.git.output(ctx, "commit-tree", "-m", "Changes", "-p", parent, tree)
}
