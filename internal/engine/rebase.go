package engine

import (
	"context"
	"errors"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

// rebased is how an attempt begins under --rebase when the last one lost a race.
// If the fetch or the rebase fails, that is the attempt's failure, and is returned.
func (inv *invocation) rebased(ctx context.Context, p progress) (progress, judgement) {
	s, began := p.subject, time.Now()
	if !s.settings.Rebase || !p.last.lostRace {
		return p, judgement{}
	}
	var fetch asideResult
	argv, err := s.call.Rebase(ctx, func(ctx context.Context, argv, env []string) error {
		fetch = inv.runAside(ctx, s, aside{
			name: "the fetch", argv: argv, env: env, timeout: inv.within(s.settings.Timeout), idleTimeout: s.settings.IdleTimeout,
		})
		if fetch.Finding.Failed() {
			return errors.New(fetch.why)
		}
		return nil
	})
	if err == nil {
		if argv != nil {
			p.subject.call = tool.Identify(argv, inv.job.Dir)
		}
		return p, judgement{}
	}
	j := fetch.judgement
	if !j.Finding.Failed() {
		// The exit code stays the push's own.
		j = judgement{started: began, toolExit: p.last.toolExit}
		j.ExitCode, j.Finding = p.last.ExitCode, tool.RebaseFailure(err, p.last.Finding)
		j.Finding.Evidence = classify.Mask(inv.redactor.Output).Apply(j.Finding.Evidence)
		j.final = policy.Stop{Reason: policy.RebaseFailed, Detail: "--rebase has left the repository as it was"}
	}
	if j.Number, j.Duration = p.runs+1, time.Since(began); ctx.Err() != nil {
		j.stop = policy.Stop{Reason: policy.Cancelled}
	}
	return p, j
}
