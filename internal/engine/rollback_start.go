package engine

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"retryx/internal/command"
	"retryx/internal/policy"
	"retryx/internal/runner/ps"
	"retryx/internal/tool/gitrepo"
)

// heldVariable lists the work tree locks that enclosing runs hold, one to a line.
const heldVariable = "RETRYX_HELD_TREES"

// takeSnapshot waits for the work tree, and saves it. It does nothing without --rollback.
func (inv *invocation) takeSnapshot(ctx context.Context, s subject) error {
	if !s.settings.Rollback {
		return nil
	}
	dir := s.call.WorkDir()
	if _, err := os.Stat(dir); err != nil {
		// The command is to make that folder, or a shell has yet to expand its name.
		dir = inv.job.Dir
	}
	tree, err := gitrepo.Open(ctx, gitrepo.Git{Dir: dir}, inv.job.ownPaths()...)
	if err == nil {
		inv.hold, err = inv.awaitTree(ctx, tree)
	}
	if err == nil {
		inv.snapshot, err = tree.Snapshot(ctx)
	}
	return err
}

func (inv *invocation) awaitTree(ctx context.Context, tree *gitrepo.WorkTree) (gitrepo.Hold, error) {
	if !inv.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, inv.deadline)
		defer cancel()
	}
	return tree.Hold(ctx, inv.isInsideHolder, func() {
		inv.emit(Event{Kind: Noted, Message: "waiting for another run with --rollback in this work tree"})
	})
}

// isInsideHolder goes by process ids only where the environment is lost, since a drainer's items share one.
func (inv *invocation) isInsideHolder(lock string, pid int) bool {
	return slices.Contains(strings.Split(os.Getenv(heldVariable), "\n"), lock) ||
		!inv.Parent.Exists() && slices.ContainsFunc(ps.Lineage(), func(p ps.Process) bool { return p.Parent == pid && pid != 0 })
}

// heldTrees returns the variable that tells the runs inside of this one's lock.
func (inv *invocation) heldTrees() []string {
	if inv.hold.Path() == "" {
		return nil
	}
	return []string{heldVariable + "=" + strings.TrimPrefix(os.Getenv(heldVariable)+"\n"+inv.hold.Path(), "\n")}
}

// withoutSnapshot returns the end of a run whose takeSnapshot failed.
func withoutSnapshot(s subject, err error) progress {
	if errors.Is(err, context.DeadlineExceeded) {
		return progress{subject: s, stop: policy.Stop{Reason: policy.PastDeadline}, failure: policy.LastFailure{ExitCode: ExitTimeout}}
	}
	return progress{subject: s, stop: policy.Stop{Reason: policy.OwnError, Detail: "--rollback: " + err.Error()}}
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
