package classify

import (
	"cmp"
	"strings"
	"time"

	"retryx/internal/classify/wait"
)

// longestRateLimit is the wait from which a limit counts as a spent quota.
const longestRateLimit = time.Hour

// Classify judges a failed command. The user's rules are tried in order before
// the built-in ones. When nothing fits, the class is Unknown.
func Classify(f Failure, userRules []UserRule) Finding { return builtIn().classify(f, userRules) }

func (t tables) classify(f Failure, userRules []UserRule) Finding {
	r := read(t, messageLines(f.Profile.messagesOnStdout(f), f.Stderr))
	found, byUser := applyUserRules(f, userRules)
	if !byUser {
		found = r.judge(f)
	}
	found.RetryAfter = r.namedWait(found, f.Now)
	if !byUser {
		found = found.asUsageLimit()
	}
	if !byUser && liftsSoon(found) {
		found.Class, found.Code, found.Work = RateLimit, codeRateLimit, 0
	}
	return found
}

// judge goes by the exit code where the output says nothing weightier.
func (r *reading) judge(f Failure) Finding {
	byExit, best := f.Profile.explainExit(f.ExitCode), heaviest(r.candidates())
	if best.weight > 0 && best.weight >= byExit.weight {
		return Finding{Class: best.class, Code: best.code, Evidence: r.quote(best, f.Mask), Work: r.work(best)}
	}
	found := Finding{Class: byExit.class, Code: byExit.code, Evidence: "exit status " + ExitText(f.ExitCode)}
	if line := r.closingLine(); line >= 0 {
		found.Evidence = f.Excerpt(r.lines[line])
	}
	switch {
	case r.anyFollowsRequest():
		found.Work = WorkInDoubt
	case found.Code == "TLS.INTERRUPTED": // only curl's exit code for a failed handshake gives this
		found.Work = WorkNotBegun
	}
	return found
}

// quote returns the evidence for a match: its line, and the next if it runs on.
func (r *reading) quote(m match, mask Mask) string {
	if m.class == Contention {
		// The advice about a lock comes after the line that has its path.
		for at := m.start.Line; at >= max(0, m.start.Line-causeReach); at-- {
			if column := strings.Index(r.lines[at], ".lock"); column >= 0 {
				return excerpt(r.lines[at], column, mask)
			}
		}
	}
	text := r.lines[m.start.Line]
	if m.end.Line == m.start.Line+1 {
		text += "\n" + r.lines[m.end.Line]
	}
	return excerpt(text, m.start.Column, mask)
}

// closingLine returns the last error near the end, or else the last line.
func (r *reading) closingLine() int {
	if at := r.lastError(); at >= 0 && at >= len(r.lines)-causeReach {
		return at
	}
	return len(r.lines) - 1
}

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

// liftsSoon recognises a rate limit that is given as a quota or a refusal. Only
// the wait tells, or the name of the metric.
func liftsSoon(f Finding) bool {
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

func applyUserRules(f Failure, rules []UserRule) (Finding, bool) {
	if len(rules) == 0 || couldNotStart(f.ExitCode) {
		return Finding{}, false
	}
	streams := []string{plain(f.Stderr), plain(f.Stdout)}
	for _, rule := range rules {
		for _, text := range streams {
			if at := rule.Match.FindStringIndex(text); at != nil {
				start := strings.LastIndexByte(text[:at[0]], '\n') + 1
				line, _, _ := strings.Cut(text[start:], "\n")
				return Finding{Class: rule.Class, Code: cmp.Or(rule.Code, codeUserRule), Evidence: excerpt(line, at[0]-start, f.Mask)}, true
			}
		}
	}
	return Finding{}, false
}
