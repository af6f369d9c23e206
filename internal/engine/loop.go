package engine

import (
	"context"

	"retryx/internal/config"
	"retryx/internal/policy"
)

// retry runs one command until something stops it. An attempt is admitted in one
// transaction, runs with no lock held, is judged, and is settled in another.
func (inv *invocation) retry(ctx context.Context, p progress) progress {
	turns := inv.newTurns(p)
	defer turns.leave(ctx)
	for !p.stop.Stops() {
		if p = turns.await(ctx, p); p.stop.Stops() {
			break
		}
		var setback policy.Failure
		if p, setback = inv.prepare(ctx, p); p.stop.Stops() {
			break
		}
		if setback.Finding.Failed() {
			p.stop = turns.forfeit(p.subject, setback)
			continue
		}
		if p = p.after(inv.attempt(ctx, p)); p.stop.Stops() {
			break
		}
		if !p.last.Finding.Failed() {
			return turns.settleSuccess(ctx, p)
		}
		p.subject = p.subject.informed(ctx, inv.Store, inv.job.Config)
		p = turns.settleFailure(ctx, p)
	}
	return inv.confirmedAtLast(ctx, p)
}

// charges reports whether failures count against a Budget. Nobody named a step,
// and its script may expect it to fail.
func (inv *invocation) charges() bool { return inv.mode == config.Run || inv.mode == config.Queued }
