package classify

import (
	"strings"
	"time"

	"retryx/internal/classify/wait"
)

// longestRateLimit is the wait from which a limit counts as a spent quota.
const longestRateLimit = time.Hour

// namedWait returns the wait that goes with the last error, or zero.
func (r *reading) namedWait(found Finding, now time.Time) time.Duration {
	if found.Code.Matches("CHECK.*") {
		return 0 // whatever a test prints, no server is asking
	}
	last := lastMatched(r.matches, hint)
	if last < 0 {
		last = max(0, len(r.lines)-1)
	}
	scope := wait.Scope{
		FirstLine: max(last-reasonReach, lastLine(r.roles[:last], startsOver, 0)+1),
		Limited:   found.Class == RateLimit || found.SpentQuota(),
	}
	// A sentence must stand beside the error, or it may be progress: "please wait 10 minutes".
	const beside = 2
	if scope.FirstProseLine = last - beside; scope.Limited {
		scope.FirstProseLine = scope.FirstLine
	}
	return wait.Named(r.text, scope, now)
}

// asLimit turns a quota or a refusal into a limit that can be waited for, if the output says when it ends.
func (f Finding) asLimit() Finding {
	if f.isUsageLimit() {
		f.Class, f.UsageLimit = RateLimit, true
	}
	if f.isRateLimit() {
		f.Class, f.Code, f.Work = RateLimit, codeRateLimit, 0
	}
	return f
}

// isUsageLimit recognises an allowance that is spent until a time that the output
// names. The few seconds that come with a daily quota are no such time.
func (f Finding) isUsageLimit() bool {
	if f.Code == codeQuotaSpent {
		return f.RetryAfter > 0
	}
	return f.RetryAfter > longestRateLimit && (f.SpentQuota() || f.Class == RateLimit)
}

// isRateLimit recognises one that is given as a quota or a refusal. Only the
// wait tells, or the name of the metric.
func (f Finding) isRateLimit() bool {
	switch {
	case f.Code == "HTTP.403", f.Code.isStatus() && f.Class == InvalidRequest:
		return f.RetryAfter > 0
	case f.Code != codeQuotaSpent:
		return false
	case f.RetryAfter > 0:
		return f.RetryAfter < longestRateLimit
	default:
		return strings.Contains(f.Evidence, "_per_minute") || strings.Contains(f.Evidence, "PerMinute")
	}
}
