package engine

import (
	"context"
	"slices"

	"retryx/internal/expect"
	"retryx/internal/nested"
	"retryx/internal/tool"
)

// notUndone follows the hazard of an agent's turn that stands in spite of --rollback.
const notUndone = " (it could edit a folder that --rollback does not restore)"

// checkTree asks whether a turn has changed the work tree, which matters only if the attempt
// fails. Where a validator is to decide that, it asks first, since the validator may write files.
func (inv *invocation) checkTree(s subject, part tool.Attempt, seen *observation) {
	if part.TreeHazard == nil || seen.reading.Hazard != "" {
		return
	}
	if seen.answerErr != nil || slices.ContainsFunc(s.settings.Expect, expect.Expectation.IsValidator) ||
		judge(s, seen, inv.criteria, Attempt{}).Finding.Failed() {
		seen.reading.Hazard = part.TreeHazard()
	}
}

// restores reports whether there are folders, and a rollback undoes the edits in all of them.
func (inv *invocation) restores(ctx context.Context, folders []string) bool {
	return inv.snapshot != nil && len(folders) > 0 &&
		!slices.ContainsFunc(folders, func(folder string) bool { return !inv.snapshot.Restores(context.WithoutCancel(ctx), folder) })
}

// dropUndoneHazards drops those of inner turns whose edits --rollback undoes. The
// command's own turn has none if its edits are undone: see tool.Setup.MayRepeat.
func (inv *invocation) dropUndoneHazards(ctx context.Context, s subject, seen *observation) {
	if !s.settings.Rollback {
		return
	}
	switch {
	case !s.call.IsAgent() || seen.reading.Hazard == "":
	case !s.call.Rewritable() && inv.restores(ctx, foldersOf(seen.reports)):
		// The script's turn was a step, which knows its folders better than the script's words tell.
		seen.reading.Hazard = ""
	default:
		seen.reading.Hazard += notUndone
	}
	seen.inner.Hazard = ""
	for _, report := range seen.reports {
		if report.Hazard == "" || inv.restores(ctx, report.Folders) {
			continue
		}
		if seen.inner.Hazard = report.Hazard; report.IsAgent {
			seen.inner.Hazard += notUndone
		}
		return
	}
}

func foldersOf(reports []nested.Report) (folders []string) {
	for _, report := range reports {
		folders = append(folders, report.Folders...)
	}
	return folders
}
