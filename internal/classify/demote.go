package classify

import (
	"slices"
	"strings"
)

// How many lines apart two messages can stand and still be about one failure. A
// response's headers may come between a refusal and its reason.
const (
	closingReach = 4
	causeReach   = 12
	reasonReach  = 40
)

// candidates returns the matches that may be the cause, with their weights
// lowered where the lines around them show that they only look like it.
func (r *reading) candidates() []match {
	matches := r.demoteByRole()
	matches = slices.DeleteFunc(matches, r.survivedIn(matches))
	// A passing fault is kept from far above only to explain what came of it.
	matches = withoutDistant(matches, func(m match) bool { return m.weight >= reason || m.weight >= cause && m.transient() })
	if slices.ContainsFunc(matches, func(m match) bool { return m.code == codeHookDeclined }) {
		matches = slices.DeleteFunc(matches, r.quotesCommit)
	}
	matches = r.withoutConsequences(matches)
	return withoutDistant(matches, func(m match) bool { return m.weight >= reason })
}

// withoutDistant drops the matches that stand too far above the last one to be about the same failure.
func withoutDistant(matches []match, reachesFar func(match) bool) []match {
	last := lastMatched(matches, effect)
	return slices.DeleteFunc(matches, func(m match) bool {
		reach := causeReach
		if reachesFar(m) {
			reach = reasonReach
		}
		return m.weight < conclusive && last-m.end.Line > reach
	})
}

// demoteByRole lowers advice, warnings and failures that were retried.
func (r *reading) demoteByRole() []match {
	// A "Retrying" that nothing follows leaves the failure above it standing.
	restart := lastLine(r.roles[:max(0, len(r.roles)-1)], startsOver, 0)
	var kept []match
	for _, m := range r.matches {
		roles := r.roles[m.start.Line]
		isAdvice := roles&advises != 0 && r.advice[m.start.Line] <= m.start.Column
		switch {
		case roles&harmless != 0, m.permanent() && m.weight <= vague && roles&(namesRemote|saysBusy) != 0:
			continue
		case m.weight >= conclusive:
		case m.permanent() && (isAdvice || roles&warns != 0 && m.weight <= symptom || r.isProgress(m.start.Line)):
			continue
		case isAdvice:
			m.weight = faint
		case roles&givesUp == 0 && (roles&warns != 0 || m.start.Line < restart):
			m.weight = min(m.weight, warned)
		case m.isBareRefusal() && m.class != Auth && m.weight >= hint && r.hasRoleNear(saysBusy, m, m.explanationReach()):
			m.class, m.code = Contention, codeBusy
		}
		kept = append(kept, m)
	}
	return kept
}

// isProgress recognises a line such as "Looking for expired certificates...".
func (r *reading) isProgress(at int) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(r.lines[at]), " ")
	return r.roles[at] == 0 && strings.HasSuffix(first, "ing") && strings.HasSuffix(r.lines[at], "...")
}

// survivedIn returns a test of whether the command went on past a match, and
// failed of something else. Giving up takes fresher evidence than retrying.
func (r *reading) survivedIn(matches []match) func(match) bool {
	lastError, lastKnown := r.lastError(), lastMatched(matches, vague)
	// linesAfter leaves out the lines that go on describing an error.
	linesAfter := make([]int, len(r.lines))
	for at := len(r.lines) - 1; at > 0; at-- {
		if linesAfter[at-1] = linesAfter[at]; r.roles[at] == 0 {
			linesAfter[at-1]++
		}
	}
	return func(m match) bool {
		since, failedLater := linesAfter[m.end.Line], lastError > m.end.Line
		switch {
		case m.weight >= conclusive, m.code == CodeUsage && m.weight == cause: // help of any length may follow
			return false
		case m.weight == warned && lastKnown <= m.end.Line:
			return failedLater || since > causeReach || m.permanent() && since > 0
		case m.weight <= vague && m.permanent() && r.roles[m.start.Line]&reportsError == 0:
			return failedLater || since > closingReach
		case m.weight <= vague, m.weight == symptom && m.permanent():
			return since > causeReach
		default:
			return since > reasonReach && (failedLater || m.permanent() && m.weight <= cause)
		}
	}
}

// quotesCommit reports whether a passing fault is in words that a hook repeats
// from the commit that it declines. A JSON string is a server's own answer.
func (r *reading) quotesCommit(m match) bool {
	const longestSubject = 100
	before := r.lines[m.end.Line][max(0, m.end.Column-longestSubject):m.end.Column]
	mark := strings.LastIndexAny(before, "\"'`")
	inQuotation := mark > 0 && before[mark-1] == ' ' && !strings.HasSuffix(before[:mark], `": `)
	return m.transient() && (inQuotation || r.roles[m.end.Line]&citesCommit != 0)
}
