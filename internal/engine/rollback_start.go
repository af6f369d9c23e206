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
	"retryx/internal/state"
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
	var told bool
	return tree.Hold(ctx, func(holder gitrepo.Holder) (bool, error) {
		switch {
		case inv.isInside(holder):
			return true, nil
		case inPipelineWith(holder.Pid):
			return false, errors.New("another run in this pipeline has the work tree; put one run around the whole pipeline")
		case inv.outlasts(0):
			return false, context.DeadlineExceeded
		case !told:
			told = true
			inv.emit(Event{Kind: Noted, Message: "waiting for another run with --rollback in this work tree"})
		}
		return false, nil
	})
}

// inPipelineWith reports whether a process may feed this one or be fed by it, so that each might wait for the other.
func inPipelineWith(pid int) bool {
	self := os.Getpid()
	isSibling := slices.ContainsFunc(ps.List(), func(p ps.Process) bool { return p.Pid == pid && p.Pid != self && p.Parent == os.Getppid() })
	// Jobs that run side by side were given the same input.
	isStage := isSibling && ps.Shares(pid, os.Stdin, 0) != ps.Yes
	return isStage && (ps.HasPipe(self, 1) && ps.HasPipe(pid, 0) || ps.HasPipe(pid, 1) && ps.HasPipe(self, 0)) || isPipedTo(pid, os.Stdin, 1) || isPipedTo(pid, os.Stdout, 0)
}

func isPipedTo(pid int, stream *os.File, theirs int) bool {
	info, err := stream.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0 && pid != 0 && ps.Shares(pid, stream, theirs) == ps.Yes
}

// isInside goes by process ids only where the environment is lost, since a drainer's items share one.
func (inv *invocation) isInside(holder gitrepo.Holder) bool {
	return slices.Contains(strings.Split(os.Getenv(heldVariable), "\n"), holder.Lock) ||
		!inv.Parent.Exists() && slices.ContainsFunc(ps.Lineage(), func(p ps.Process) bool { return p.Parent == holder.Pid && holder.Pid != 0 })
}

// heldTrees returns the variable that tells the runs inside of this one's lock.
func (inv *invocation) heldTrees() []string {
	if inv.hold.Path() == "" {
		return nil
	}
	return []string{heldVariable + "=" + strings.TrimPrefix(os.Getenv(heldVariable)+"\n"+inv.hold.Path(), "\n")}
}

// endWithoutSnapshot ends a run whose takeSnapshot failed.
func (inv *invocation) endWithoutSnapshot(ctx context.Context, s subject, err error) Outcome {
	p := startOf(s)
	p.stop = policy.Stop{Reason: policy.OwnError, Detail: "--rollback: " + err.Error()}
	if errors.Is(err, context.DeadlineExceeded) {
		p.stop, p.failure.ExitCode = policy.Stop{Reason: policy.PastDeadline}, ExitTimeout
	}
	o := inv.outcomeOf(p).cancelledBy(ctx)
	// A queued item that never had the work tree has not failed.
	o.Again = o.Reason == policy.PastDeadline
	inv.tellParent(&o, p)
	inv.end(&o)
	return o
}

// ownPaths are the files and folders that retryx itself writes during a run.
func (j Job) ownPaths() []string {
	s := j.Config.Base()
	paths := state.Paths(s.State)
	for _, path := range []string{s.Report, s.Events, s.LogDir} {
		if path != "" {
			paths = append(paths, command.Within(j.Dir, path))
		}
	}
	return paths
}
