package engine

import (
	"context"
	"errors"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// executeRebased is execute, after the rebase that a lost race calls for.
func (inv *invocation) executeRebased(ctx context.Context, p progress, plain bool) *judgement {
	if !p.subject.settings.Rebase {
		return inv.execute(ctx, p, plain)
	}
	var j *judgement
	began := time.Now()
	if p.last.lostRace {
		p, j = inv.rebased(ctx, p)
	}
	if j == nil {
		j = inv.execute(ctx, p, plain)
	}
	j.Number, j.Duration = p.runs+1, time.Since(began)
	if j.racing = j.lostRace || p.last.racing; j.racing {
		// Lost races are not counted against -n.
		j.Of = policy.Unlimited
	}
	return j
}

// rebased returns a failure of the fetch or the rebase as the attempt's own, and else nil.
func (inv *invocation) rebased(ctx context.Context, p progress) (progress, *judgement) {
	s := p.subject
	var fetch asideResult
	argv, err := s.call.Rebase(ctx, func(ctx context.Context, argv, env []string) error {
		fetch = inv.runAside(ctx, s, "the fetch", steps{mode: stepsOff}, runner.Attempt{
			Argv: argv, Env: env, Timeout: inv.within(s.settings.Timeout), IdleTimeout: s.settings.IdleTimeout,
		})
		if fetch.Finding.Failed() {
			return errors.New(fetch.why)
		}
		return nil
	})
	if err == nil {
		if argv != nil {
			p.subject.call = new(tool.Identify(argv, inv.job.Dir))
		}
		return p, nil
	}
	j := fetch.judgement
	if j == nil || !j.Finding.Failed() {
		// The exit code stays the push's own.
		j = &judgement{started: time.Now(), toolExit: p.last.toolExit}
		j.ExitCode, j.Finding = p.last.ExitCode, tool.RebaseFailure(err, p.last.Finding)
		j.Finding.Evidence = classify.Mask(inv.redactor.Output).Apply(j.Finding.Evidence)
		j.final = policy.Stop{Reason: policy.RebaseFailed, Detail: "--rebase has left the repository as it was"}
	}
	if ctx.Err() != nil {
		j.stop = policy.Stop{Reason: policy.Cancelled}
	}
	return p, j
}
