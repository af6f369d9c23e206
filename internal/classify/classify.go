package classify

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// longestRateLimit is the wait from which a limit counts as a spent quota.
const longestRateLimit = time.Hour

// Classify judges a failed command. The user's rules are tried in order before
// the built-in ones. When nothing fits, the class is Unknown.
func Classify(f Failure, userRules []UserRule) Finding {
	seen := read(newOutput(f.Profile.messagesOnStdout(f), f.Stderr))
	seen.out.mask = f.Mask
	found, byUser := applyUserRules(f, userRules)
	if !byUser {
		found = seen.judge(f.Profile, f.ExitCode)
	}
	found.RetryAfter = seen.namedWait(found, f.Now)
	if !byUser && found.Code == codeQuotaSpent && liftsSoon(found) {
		found.Class, found.Code = RateLimit, codeRateLimit
	}
	return found
}

// judge lets the exit code speak where the output says nothing weightier.
func (r *reading) judge(program Profile, exitCode int) Finding {
	byExit := program.explainExit(exitCode)
	best := r.weigh()
	if objection, ok := r.objection(program, best); ok && byExit.weight == 0 {
		return Finding{Class: InvalidRequest, Code: codeInvalidRequest, Evidence: r.out.quoteLine(objection)}
	}
	agrees := best.class == byExit.class && byExit.weight <= cause
	if best.weight > 0 && (best.weight >= byExit.weight || agrees) {
		return Finding{Class: best.class, Code: best.code, Evidence: r.out.quote(best.span)}
	}
	evidence := "exit status " + strconv.Itoa(exitCode)
	if closing := r.closingLines(); len(closing) > 0 {
		evidence = cmp.Or(r.out.quoteLine(closing[0]), evidence)
	}
	return Finding{Class: byExit.class, Code: byExit.code, Evidence: evidence}
}

// liftsSoon recognises a short limit that its service calls a quota. Only the
// wait tells, or the name of the metric.
func liftsSoon(quota Finding) bool {
	if quota.RetryAfter > 0 {
		return quota.RetryAfter < longestRateLimit
	}
	return strings.Contains(quota.Evidence, "_per_minute") || strings.Contains(quota.Evidence, "PerMinute")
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
				return Finding{Class: rule.Class, Code: rule.code(), Evidence: excerpt(line, at[0]-start, f.Mask)}, true
			}
		}
	}
	return Finding{}, false
}

func (r UserRule) code() Code {
	if r.Code == "" {
		return codeUserRule
	}
	return r.Code
}
