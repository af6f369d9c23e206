package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/nested"
	"retryx/internal/policy"
)

// ending says how a run ended: what failed, why it stops there, and what to type next.
func ending(o *engine.Outcome) (t tone, lead, rest string) {
	last := o.LastAttempt()
	switch {
	case o.Reason == policy.AlreadyDone:
		return good, "succeeded:", "the work is done, although " + attemptName(last) + " failed"
	case o.Kind == engine.OutcomeSuccess && o.Mode == config.Wait:
		return good, "ready", "after " + duration(o.Elapsed)
	case o.Kind == engine.OutcomeSuccess && len(o.Attempts) == 1 && len(o.Steps) > 0:
		return good, "done", "after " + duration(o.Elapsed) + "; " + retriedSteps(o.Steps)
	case o.Kind == engine.OutcomeSuccess && o.Mode == config.Step:
		return good, "succeeded", fmt.Sprintf("on %s of %s after %s", attemptName(last), o.Tool, duration(o.Elapsed))
	case o.Kind == engine.OutcomeSuccess:
		return good, "succeeded", fmt.Sprintf("on %s after %s", attemptName(last), duration(o.Elapsed))
	case o.Item != "":
		return caution, "deferred:", clauses(whyDeferred(o), fmt.Sprintf("queued as %s, ready in %s", o.Item, duration(o.ComeBack)),
			"run it with: retryx queue drain --wait")
	case o.Kind == engine.OutcomeCancelled:
		return caution, "cancelled", "after " + Count(len(o.Attempts), "attempt")
	case o.Kind == engine.OutcomeAdvisory:
		return caution, "WARNING: proceeding although the command still fails:", clauses(describe(last),
			fmt.Sprintf("the Budget of key %s is spent, and --advisory turns that into exit 0", o.Key))
	case o.Kind == engine.OutcomeBlocked:
		return bad, "not run:", clauses(fmt.Sprintf("key %s is terminal and --block is set", o.Key), resetAdvice(o.Key))
	case o.Reason == policy.OwnError:
		return bad, "error:", o.Detail
	case o.Reason == policy.BreakerOpen:
		return bad, "shed:", clauses(describe(last), breakerOpen(o), comeBack(o.ComeBack),
			"to close it now: "+command.Quote("retryx", "reset", "--target", string(o.Target)))
	case o.Mode == config.Wait && o.Reason.Exhausted():
		return bad, "not ready", clauses("after "+duration(o.Elapsed)+": "+describe(lastFinished(o.Attempts)), comeBack(o.ComeBack), "to wait longer: --deadline")
	case len(o.Attempts) == 0:
		return bad, "not run:", o.Detail
	case o.Reason == policy.RetriesSpent && o.Detail != "":
		return bad, "failed:", clauses(failureName(last), whyStopped(o), budgetNotice(o))
	case o.Mode == config.Step:
		return bad, attemptName(last) + " of " + string(o.Tool) + " failed:", clauses(describe(last), whyStopped(o))
	default:
		return bad, attemptName(last) + " failed:", clauses(describe(last), whyStopped(o), budgetNotice(o))
	}
}

// whyDeferred names the command's own failure before a fallback's, since that is the one that it waits for.
func whyDeferred(o *engine.Outcome) string {
	if o.Reason == policy.BreakerOpen {
		return breakerOpen(o)
	}
	last := o.LastAttempt()
	for _, own := range slices.Backward(o.Attempts) {
		if last.Fallback && !own.Fallback {
			return clauses(describe(own), "the fallback failed with "+failureName(last))
		}
	}
	return describe(last)
}

// lastFinished passes over an attempt that the deadline cut short.
func lastFinished(attempts []engine.Attempt) engine.Attempt {
	n := len(attempts)
	if n > 1 && attempts[n-1].Finding.Code == classify.CodeTimeout {
		n--
	}
	return attempts[n-1]
}

// describe names an attempt's failure and quotes its evidence.
func describe(a engine.Attempt) string { return failureName(a) + evidence(a.Finding) }

// evidence is empty if it would only repeat the exit code.
func evidence(found classify.Finding) string {
	if !found.Failed() || strings.HasPrefix(found.Evidence, "exit status") {
		return ""
	}
	return ": " + found.Evidence
}

func failureName(a engine.Attempt) string {
	switch found := a.Finding; {
	case !found.Failed():
		return ""
	case found.Class != classify.Unknown:
		return fmt.Sprintf("%s (%s)", found.Class, found.Code)
	case found.Code.Matches("CHECK.*"):
		return fmt.Sprintf("a check failed (%s, exit %s)", found.Code, classify.ExitText(a.ExitCode))
	case found.Code.Matches("UNKNOWN"):
		return fmt.Sprintf("unrecognised failure (%s, exit %s)", found.Class, classify.ExitText(a.ExitCode))
	default:
		return fmt.Sprintf("%s (exit %s)", found.Code, classify.ExitText(a.ExitCode))
	}
}

// retriedSteps counts the steps that were retried, or is empty if none was.
func retriedSteps(steps []nested.Step) string {
	var tools []string
	var retried, failed int
	for _, step := range steps {
		if step.Attempts < 2 {
			continue
		}
		if retried++; step.Outcome != string(engine.OutcomeSuccess) {
			failed++
		}
		if !slices.Contains(tools, string(step.Tool)) {
			tools = append(tools, string(step.Tool))
		}
	}
	if retried == 0 {
		return ""
	}
	summary := fmt.Sprintf("%s retried (%s)", Count(retried, "step"), strings.Join(tools, ", "))
	if failed > 0 {
		summary += fmt.Sprintf(", and %d still failed", failed)
	}
	return summary
}

func whyStopped(o *engine.Outcome) string {
	switch o.Reason {
	case policy.RetriesSpent:
		return clauses("giving up after "+duration(o.Elapsed), o.Detail, comeBack(o.ComeBack), "for more retries, raise -n")
	case policy.BudgetSpent:
		return clauses("giving up", comeBack(o.ComeBack))
	case policy.PastDeadline:
		return clauses("giving up, as --deadline leaves no time for another", comeBack(o.ComeBack))
	case policy.HookFailed, policy.RollbackFailed:
		return "giving up, as " + o.Detail
	case policy.Requeued, policy.UsageLimited:
		return "it stays in the queue, ready in " + duration(o.ComeBack)
	default:
		return "not retried: " + whyNotRetried(o.Reason, o.Detail, o.LastAttempt().Finding, o.RetryOn)
	}
}

func whyNotRetried(reason policy.Reason, detail string, found classify.Finding, retryOn string) string {
	switch reason {
	case policy.CannotStart:
		return clauses("the command cannot be run", cmp.Or(detail, "check its name, its mode and PATH"))
	case policy.Aborted:
		return "--abort-on or --abort-match rules it out"
	case policy.RerunUnsafe:
		if detail == policy.TreeChanged {
			return detail + "; to undo its edits before a rerun: --rollback; to rerun on top of them: --assume-idempotent"
		}
		return detail + ", and a rerun could repeat that; to check first: --done-if; if a repeat is safe: --assume-idempotent"
	case policy.MalformedSpent:
		return "--malformed-retries allows no more"
	case policy.WaitTooLong:
		if found.UsageLimit {
			return clauses("the usage limit lasts longer than --max-retry-after", comeBack(found.RetryAfter), "to wait for it: raise that, or --defer")
		}
		return clauses("the server asks for a longer wait than --max-retry-after", comeBack(found.RetryAfter))
	case policy.NotSelected:
		why, selector := "--retry-on does not select it", string(found.Class)
		if found.Class.Verdict() == classify.Permanent {
			why, selector = "the cause is permanent", string(found.Code)
		}
		return clauses(why, detail, comeBack(found.RetryAfter), "to retry anyway: --retry-on "+command.Quote(strings.Trim(retryOn+","+selector, ",")))
	default:
		return cmp.Or(detail, string(reason))
	}
}

// budgetNotice is silent about a reset that ended nothing, under a key that nobody named.
func budgetNotice(o *engine.Outcome) string {
	switch budget := o.Budget; {
	case budget.Decision == policy.Terminal:
		return clauses(fmt.Sprintf("the Budget of key %s is terminal", o.Key), resetAdvice(o.Key))
	case budget.Decision == policy.AutoReset && (!budget.Hashed || o.Reason == policy.BudgetSpent):
		return fmt.Sprintf("the Budget of key %s starts over (auto_reset %d)", o.Key, budget.Resets)
	default:
		return ""
	}
}

func resetAdvice(key policy.Key) string {
	return "to clear it: " + command.Quote("retryx", "reset", "--key", string(key))
}

func breakerOpen(o *engine.Outcome) string {
	return fmt.Sprintf("the breaker for %s is open", o.Target)
}

func comeBack(wait time.Duration) string {
	if wait <= 0 {
		return ""
	}
	return fmt.Sprintf("come back in %s, at %s", duration(wait), time.Now().Add(wait).Format("2006-01-02 15:04:05 MST"))
}
