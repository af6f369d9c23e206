package engine

import (
	"cmp"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// hazards returns why a rerun of a failed attempt would be blind, and what
// once-only work a successful one did.
func hazards(s subject, j *judgement, seen *observation, mode config.Mode) (hazard, applied string) {
	effect := s.effect()
	switch {
	case seen.Ending == runner.NotFound || seen.Ending == runner.NotExecutable:
		return "", ""
	case !j.Finding.Failed() && effect.Repeat == tool.OnceOnly:
		return "", effect.What + " went through"
	case !j.Finding.Failed():
		// An agent's turn that ended well does not count: people mean to loop around it.
		return "", seen.inner.Hazard
	}
	hazard = cmp.Or(seen.reading.Hazard, seen.inner.Hazard)
	switch {
	case hazard != "", !effect.Partial && (j.cannotStart || j.Finding.TurnedAway() || j.Finding.SpentQuota()):
	case effect.Repeat == tool.OnceOnly:
		hazard = mayHaveApplied(effect.What)
	case effect.Repeat == tool.NotKnown && mode == config.Step && j.Finding.Class.Verdict() == classify.Transient:
		hazard = mayHaveApplied("a step whose effect is not known")
	}
	return hazard, ""
}

func mayHaveApplied(what string) string { return what + " may have been applied" }

// inDoubt reports whether the attempt may have done its work although it failed.
func (j *judgement) inDoubt() bool {
	return j.Finding.Failed() && j.Finding.Class.Verdict() != classify.Permanent && (j.hazard != "" || !j.Finding.TurnedAway())
}

// refusal returns why the selectors allow no retry, if they do not.
func (j *judgement) refusal(s *config.Settings) policy.Stop {
	// Blank output is retried at a higher temperature, unless the cause is known to last.
	warmer := j.isBlank && j.Finding.Class.Verdict() != classify.Permanent
	stop := policy.Stop{ComeBack: j.Finding.RetryAfter}
	switch {
	case j.final.Stops():
		return j.final
	case j.meantForShell:
		stop.Reason, stop.Detail = policy.CannotStart, "a shell's syntax needs -c, as in: retryx run -c 'cd app && make'"
	case j.cannotStart:
		stop.Reason = policy.CannotStart
	case j.abortMatched || s.AbortOn.Match(j.Finding, j.failure):
		stop.Reason = policy.Aborted
	case j.retryMatched || warmer || j.lostRace && s.Rebase || s.RetryOn.Match(j.Finding, j.failure):
		return policy.Stop{}
	case tool.IsLostRace(j.Finding) && !s.Rebase:
		stop.Reason, stop.Detail = policy.NotSelected, "to rebase and push again: --rebase"
	default:
		stop.Reason = policy.NotSelected
	}
	if j.isAnswer {
		stop.Reason = policy.Answered
	}
	return stop
}

// asFailure returns the attempt as the policy sees it.
func (j *judgement) asFailure(s *config.Settings) policy.Failure {
	failure := policy.Failure{Finding: j.Finding, Refusal: j.refusal(s), Hazard: j.hazard, NoRerun: j.noRerun, Retried: j.retried, Took: j.Duration}
	failure.LostRace = j.lostRace && s.Rebase
	if s.DoneIf != nil && j.inDoubt() {
		// --done-if is asked before the rerun.
		failure.Hazard = ""
	}
	return failure
}

func (j *judgement) asCallFailure() policy.CallFailure {
	return policy.CallFailure{Class: j.Finding.Class, Started: j.started, RetryAfter: j.Finding.RetryAfter, Unreachable: j.Finding.Unreachable()}
}
