package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	refPrefix    = "refs/retryx/"
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"

	keptFor  = 30 * 24 * time.Hour
	keptRefs = 50
)

// refs are HEAD and the branches.
type refs struct {
	// head is a full branch name, or a commit if it is detached.
	head     string
	branches map[string]string
	// elsewhere are the branches that other work trees have checked out.
	elsewhere map[string]bool
}

// headRef returns the full name of the branch that is checked out, or "" on a detached HEAD.
func (g Git) headRef(ctx context.Context) (string, error) {
	return g.lookup(ctx, "symbolic-ref", "-q", "HEAD")
}

// currentBranch is headRef as a short name.
func (g Git) currentBranch(ctx context.Context) string {
	ref, _ := g.headRef(ctx)
	return strings.TrimPrefix(ref, branchPrefix)
}

// updateRefs makes one transaction of commands for git update-ref --stdin. The reflog of a ref that moves calls it a rollback.
func (g Git) updateRefs(ctx context.Context, commands []string) error {
	if len(commands) == 0 {
		return nil
	}
	return g.stream(ctx, strings.NewReader(strings.Join(commands, "\n")+"\n"), nil, "update-ref", "-m", rollbackReason, "--stdin")
}

func (w *WorkTree) readRefs(ctx context.Context) (refs, error) {
	r := refs{branches: map[string]string{}, elsewhere: map[string]bool{}}
	listing, err := w.git.lines(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref) %(worktreepath)", branchPrefix)
	if err != nil {
		return r, err
	}
	if r.head, err = w.git.headRef(ctx); err == nil && r.head == "" {
		r.head, err = w.git.output(ctx, "rev-parse", "HEAD")
	}
	for _, line := range listing {
		if f := strings.SplitN(line, " ", 4); len(f) == 4 && f[2] == "" {
			r.branches[f[0]], r.elsewhere[f[0]] = f[1], f[3] != "" && f[0] != r.head
		}
	}
	return r, err
}

// movedBranches returns the branches to put back. Work trees share their
// branches, so where there are several, only those that this one had checked
// out are known to be the attempt's.
func (w *WorkTree) movedBranches(before, now refs) []string {
	linked, _ := os.ReadDir(filepath.Join(w.commonDir, "worktrees"))
	return slices.DeleteFunc(differing(before.branches, now.branches), func(branch string) bool {
		return now.elsewhere[branch] || len(linked) > 0 && branch != before.head && branch != now.head
	})
}

// restoreRefs fails on a branch that has moved again since now was read.
func (w *WorkTree) restoreRefs(ctx context.Context, before, now refs) error {
	var deletions, updates []string
	for _, branch := range w.movedBranches(before, now) {
		switch was, is := before.branches[branch], now.branches[branch]; {
		case was == "":
			deletions = append(deletions, "delete "+branch+" "+is)
		case is == "":
			updates = append(updates, "create "+branch+" "+was)
		default:
			updates = append(updates, "update "+branch+" "+was+" "+is)
		}
	}
	// One transaction cannot both delete a/b and create a.
	for _, commands := range [][]string{deletions, updates} {
		if err := w.git.updateRefs(ctx, commands); err != nil {
			return err
		}
	}
	switch {
	case before.head == now.head:
		return nil
	case strings.HasPrefix(before.head, "refs/"):
		return w.git.run(ctx, "symbolic-ref", "-m", rollbackReason, "HEAD", before.head)
	default:
		return w.git.run(ctx, "update-ref", "-m", rollbackReason, "--no-deref", "HEAD", before.head)
	}
}

// prune deletes old refs, and those beyond the newest. Start refs are counted
// apart, so that a run's many attempts never push out what a killed run left.
// What cannot be deleted now is tried again by the next run.
func (w *WorkTree) prune(ctx context.Context, now time.Time) {
	listing, _ := w.git.lines(ctx, "for-each-ref", "--sort=-refname", "--sort=-committerdate",
		"--format=%(refname) %(committerdate:unix)", refPrefix)
	var deletions []string
	seen := map[bool]int{}
	for _, line := range listing {
		ref, date, _ := strings.Cut(line, " ")
		seconds, err := strconv.ParseInt(date, 10, 64)
		isAttempt := strings.Contains(ref, "/attempt-")
		seen[isAttempt]++
		if err == nil && now.Sub(time.Unix(seconds, 0)) > keptFor || seen[isAttempt] > keptRefs {
			deletions = append(deletions, "delete "+ref)
		}
	}
	_ = w.git.updateRefs(ctx, deletions)
}
