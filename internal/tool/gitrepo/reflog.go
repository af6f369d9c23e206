package gitrepo

import (
	"context"
	"slices"
	"strings"
)

// rollbackReason is what the reflog says of a ref that a rollback moved.
const rollbackReason = "retryx: rollback"

type reflogEntry struct{ commit, reason string }

// reflog returns the newest entry first, and none for a ref that has no log.
func (g Git) reflog(ctx context.Context, ref string) []reflogEntry {
	listing, _ := g.lines(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--")
	var entries []reflogEntry
	for _, line := range listing {
		commit, reason, _ := strings.Cut(line, " ")
		entries = append(entries, reflogEntry{commit, reason})
	}
	return entries
}

// formerTips returns where ref has been: for HEAD, since the last checkout. It
// leaves out what a rollback undid, which was nobody's choice to drop.
func (g Git) formerTips(ctx context.Context, ref string) []string {
	var tips []string
	for log := g.reflog(ctx, ref); len(log) > 0; {
		entry := log[0]
		tips, log = append(tips, entry.commit), log[1:]
		if strings.HasPrefix(entry.reason, "checkout: ") {
			break
		}
		if entry.reason == rollbackReason {
			log = log[max(0, slices.IndexFunc(log, func(e reflogEntry) bool { return e.commit == entry.commit })):]
		}
	}
	return tips
}

// commitsBeyond lists the commits that tip has and none of others has.
func (g Git) commitsBeyond(ctx context.Context, tip string, others ...string) ([]string, error) {
	revisions := strings.Join(append([]string{tip}, others...), "\n^") + "\n"
	commits, err := g.feed(ctx, strings.NewReader(revisions), "rev-list", "--stdin")
	return split(commits, "\n"), err
}

const stashRef = "refs/stash"

// restoreStash puts back the entries that the attempt popped or dropped. Those that it added stay.
func (s *Snapshot) restoreStash(ctx context.Context) error {
	if len(s.stash) == 0 {
		return nil
	}
	now := s.tree.git.reflog(ctx, stashRef)
	for _, entry := range slices.Backward(s.stash) {
		if slices.ContainsFunc(now, func(e reflogEntry) bool { return e.commit == entry.commit }) {
			continue
		}
		if err := s.tree.git.run(ctx, "update-ref", "--create-reflog", "-m", entry.reason, stashRef, entry.commit); err != nil {
			return err
		}
	}
	return nil
}
