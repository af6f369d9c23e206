package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"retryx/internal/policy"
	"retryx/internal/tool/gitrepo"
)

// mostMissing is how many ignored files a message names.
const mostMissing = 5

// treeState is what has become of the work tree since the latest attempt or hook.
type treeState struct {
	// clean means that it has been rolled back, so any change since is the user's.
	clean bool
	// left is how the attempt left it, where the rollback has to follow a wait.
	left *gitrepo.Mark
	// edited means that it changed during that wait.
	edited bool
}

// beforeWait rolls back now, since later the user's edits could not be told from
// the attempt's. If --done-if has yet to see the attempt's work, it only marks the tree.
func (inv *invocation) beforeWait(ctx context.Context, p progress) progress {
	if inv.snapshot == nil || len(p.attempts) == 0 || p.tree != (treeState{}) || ctx.Err() != nil {
		return p
	}
	if err := inv.Runner.EndLeftovers(); err != nil {
		p.stop = policy.Stop{Reason: policy.StreamsSpent, Detail: err.Error()}
		return p
	}
	if !p.awaitsDoneIf() {
		return inv.rolledBack(ctx, p.cleanedUp())
	}
	var err error
	if p.tree.left, err = inv.snapshot.Mark(context.WithoutCancel(ctx)); err != nil {
		p.stop = inv.rollbackFailure(err, "")
	}
	return p
}

// afterWait compares the tree with its mark, before --done-if can change it.
func (p progress) afterWait(ctx context.Context) progress {
	if p.tree.left != nil {
		p.tree.edited, _ = p.tree.left.Changed(context.WithoutCancel(ctx))
	}
	return p
}

// restarted returns the progress with a tree that is ready for the next attempt.
func (inv *invocation) restarted(ctx context.Context, p progress) progress {
	if !p.tree.clean {
		p = inv.rolledBack(ctx, p.cleanedUp())
	} else if err := inv.snapshot.Renew(context.WithoutCancel(ctx)); err != nil {
		p.stop = inv.rollbackFailure(err, "")
	}
	p.tree = treeState{}
	return p
}

// rolledBack undoes the latest attempt. If it cannot, nothing more may run.
func (inv *invocation) rolledBack(ctx context.Context, p progress) progress {
	if inv.snapshot == nil || len(p.attempts) == 0 || p.tree.clean {
		return p
	}
	if p.tree.edited {
		p.stop = inv.rollbackFailure(errors.New("the work tree was edited during the wait, so it is left as it is"), "")
		return p
	}
	p.tree.clean = true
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
	if names := kept.Missing; len(names) > 0 {
		if len(names) > mostMissing {
			names = append(names[:mostMissing], "and more")
		}
		inv.emit(Event{Kind: Warned, Message: "--rollback cannot put back ignored files that the attempt removed or moved: " + strings.Join(names, ", ")})
	}
	switch {
	case err != nil:
		p.stop = inv.rollbackFailure(err, where)
	case where != "":
		inv.emit(Event{Kind: Noted, Message: "rolled back; " + where})
	}
	return p
}

func (inv *invocation) rollbackFailure(err error, where string) policy.Stop {
	detail := fmt.Sprintf("--rollback failed: %v; %s", err, inv.whereStartIs())
	if where != "" {
		detail += "; " + where
	}
	return policy.Stop{Reason: policy.RollbackFailed, Detail: detail}
}

func (inv *invocation) whereStartIs() string {
	return "the files from before the attempt are in " + inv.snapshot.StartRef()
}

// noteStart tells of the way back, when a run ends with a failed attempt's work in place.
func (inv *invocation) noteStart(ctx context.Context, p progress) {
	if inv.snapshot != nil && !p.tree.clean && !p.stop.Reason.Succeeded() && p.stop.Reason != policy.RollbackFailed &&
		inv.snapshot.Differs(context.WithoutCancel(ctx)) {
		inv.emit(Event{Kind: Noted, Message: "the last attempt's work stays in place; " + inv.whereStartIs()})
	}
}
