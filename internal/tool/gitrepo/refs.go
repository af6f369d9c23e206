package gitrepo

import (
	"context"
	"fmt"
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
	startName    = "start"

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

func (w *WorkTree) readRefs(ctx context.Context) (refs, error) {
	r := refs{branches: map[string]string{}, elsewhere: map[string]bool{}}
	listing, err := w.git.output(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref) %(worktreepath)", branchPrefix)
	if err != nil {
		return r, err
	}
	if r.head, err = w.git.lookup(ctx, "symbolic-ref", "-q", "HEAD"); err == nil && r.head == "" {
		r.head, err = w.git.output(ctx, "rev-parse", "HEAD")
	}
	for _, line := range split(listing, "\n") {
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
	var deletions, updates strings.Builder
	for _, branch := range w.movedBranches(before, now) {
		switch was, is := before.branches[branch], now.branches[branch]; {
		case was == "":
			fmt.Fprintln(&deletions, "delete", branch, is)
		case is == "":
			fmt.Fprintln(&updates, "create", branch, was)
		default:
			fmt.Fprintln(&updates, "update", branch, was, is)
		}
	}
	// One transaction cannot both delete a/b and create a.
	for _, commands := range []string{deletions.String(), updates.String()} {
		if commands == "" {
			continue
		}
		if _, err := w.git.feed(ctx, strings.NewReader(commands), "update-ref", "-m", rollbackReason, "--stdin"); err != nil {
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
	listing, _ := w.git.output(ctx, "for-each-ref", "--sort=-refname", "--sort=-committerdate",
		"--format=%(refname) %(committerdate:unix)", refPrefix)
	var deletions strings.Builder
	seen := map[bool]int{}
	for _, line := range split(listing, "\n") {
		ref, date, _ := strings.Cut(line, " ")
		seconds, err := strconv.ParseInt(date, 10, 64)
		isAttempt := strings.Contains(ref, "/attempt-")
		seen[isAttempt]++
		if err == nil && now.Sub(time.Unix(seconds, 0)) > keptFor || seen[isAttempt] > keptRefs {
			fmt.Fprintln(&deletions, "delete", ref)
		}
	}
	if deletions.Len() > 0 {
		_, _ = w.git.feed(ctx, strings.NewReader(deletions.String()), "update-ref", "--stdin")
	}
}
