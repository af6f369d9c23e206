package tool

import (
	"cmp"
	"context"
	"slices"

	"retryx/internal/command"
	"retryx/internal/policy"
	"retryx/internal/tool/gitrepo"
)

// guardingEdits makes a turn once-only if it changes the git work tree. Where
// there is none to tell, it is enough that the turn was allowed to edit.
func (c Call) guardingEdits(attempt Attempt, setup Setup) Attempt {
	// The tree must be read even when the run is cancelled, for an enclosing run's sake.
	ctx := context.Background()
	var mark *gitrepo.Mark
	if !setup.DryRun && setup.OwnPaths != nil {
		mark = c.markWorkTree(ctx, setup.OwnPaths())
	}
	read := attempt.Read
	if read == nil {
		read = func(end End) Reading { return Reading{Finding: end.Classified()} }
	}
	attempt.Read = func(end End) Reading {
		reading := read(end)
		if mark == nil {
			reading.Hazard = cmp.Or(reading.Hazard, reading.Allowed)
		} else if changed, err := mark.Changed(ctx); err != nil {
			reading.Hazard = cmp.Or(reading.Hazard, "git cannot tell whether "+policy.TreeChanged)
		} else if changed {
			reading.Hazard = cmp.Or(reading.Hazard, policy.TreeChanged)
		}
		return reading
	}
	return attempt
}

// markWorkTree returns nil where git would not see an edit.
func (c Call) markWorkTree(ctx context.Context, own []string) *gitrepo.Mark {
	if c.Dir = c.expanded(c.Dir); c.own.Writes != nil {
		c.Outputs = slices.Concat(c.Outputs, c.own.Writes(c))
	}
	for _, file := range c.Outputs {
		own = append(own, command.Within(c.Dir, c.expanded(file)))
	}
	git := gitrepo.Git{Dir: c.expanded(c.WorkDir())}
	tree, err := gitrepo.Open(ctx, git, own...)
	if err != nil || git.IgnoresDir(ctx) {
		return nil
	}
	mark, _ := tree.Mark(ctx)
	return mark
}

// MayEdit reports whether any of the call's turns is allowed to edit.
func (c Call) MayEdit() bool {
	required, handled := c.Turns()
	return slices.ContainsFunc(slices.Concat(required, handled), func(turn Call) bool { return turn.Begin(Setup{DryRun: true}).MayEdit })
}
