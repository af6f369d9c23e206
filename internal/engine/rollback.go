package engine

import (
	"context"
	"fmt"
	"os"
	"slices"

	"retryx/internal/command"
	"retryx/internal/nested"
	"retryx/internal/policy"
	"retryx/internal/tool/gitrepo"
)

// takeSnapshot returns nil without --rollback.
func (inv *invocation) takeSnapshot(ctx context.Context, s subject) (*gitrepo.Snapshot, error) {
	if !s.settings.Rollback {
		return nil, nil
	}
	dir := s.call.WorkDir()
	if _, err := os.Stat(dir); err != nil {
		// The command is to make that folder, or a shell has yet to expand its name.
		dir = inv.job.Dir
	}
	tree, err := gitrepo.Open(ctx, gitrepo.Git{Dir: dir}, inv.job.ownPaths()...)
	if err != nil {
		return nil, err
	}
	return tree.Snapshot(ctx)
}

// ownPaths are the files and folders that retryx itself writes during a run.
func (j Job) ownPaths() []string {
	s := j.Config.Base()
	paths := s.State.Paths()
	for _, path := range []string{s.Report, s.Events, s.LogDir} {
		if path != "" {
			paths = append(paths, command.Within(j.Dir, path))
		}
	}
	return paths
}

// rolledBack undoes the latest attempt. If it cannot, nothing more may run.
func (inv *invocation) rolledBack(ctx context.Context, p progress) progress {
	if inv.snapshot == nil || len(p.attempts) == 0 {
		return p
	}
	// Stopping halfway would leave a tree that nobody made.
	kept, err := inv.snapshot.Rollback(context.WithoutCancel(ctx))
	if _, gone := os.Getwd(); gone != nil {
		// The attempt removed the working directory, and the rollback has made a new one.
		_ = os.Chdir(inv.job.Dir)
	}
	var where string
	if kept.Ref != "" {
		where = "the failed attempt's work is kept in " + kept.Ref
		p = p.withLast(func(a *Attempt) { a.Kept = kept.Ref })
	}
	if kept.Folder != "" {
		where += ", and the repositories that it made in " + kept.Folder
	}
	switch {
	case err != nil:
		detail := fmt.Sprintf("--rollback failed: %v; the files from before the run are in %s", err, inv.snapshot.StartRef())
		if where != "" {
			detail += "; " + where
		}
		p.stop = policy.Stop{Reason: policy.RollbackFailed, Detail: detail}
	case where != "":
		inv.emit(Event{Kind: Noted, Message: "rolled back; " + where})
	}
	return p
}

// lessEdits drops the hazards of agents' turns, since --rollback undoes what they did.
func (seen observation) lessEdits(s subject) observation {
	if !s.settings.Rollback {
		return seen
	}
	if s.call.Tool.Agent {
		seen.reading.Hazard = ""
	}
	if !slices.ContainsFunc(seen.reports, func(r nested.Report) bool { return r.Hazard != "" && !r.IsAgent }) {
		seen.inner.Hazard = ""
	}
	return seen
}
