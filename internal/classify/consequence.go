package classify

import (
	"slices"
	"strings"
)

// withoutConsequences drops the lasting failures that only came of a passing one.
func (r *reading) withoutConsequences(matches []match) []match {
	var failures []match
	firstCompileError := len(r.lines)
	for _, m := range matches {
		if m.code == codeCompile && m.weight == root {
			firstCompileError = min(firstCompileError, m.start.Line)
		} else if m.transient() || m.code.isStatus() {
			failures = append(failures, m)
		}
	}
	// From a compiler's first error on, a fault's name may be quoted source.
	beforeCompiling := slices.DeleteFunc(slices.Clone(failures), func(failure match) bool {
		return failure.weight < cause || failure.start.Line >= firstCompileError
	})
	return slices.DeleteFunc(matches, func(m match) bool {
		explainsIt := func(failure match) bool { return r.explains(failure, m) }
		switch {
		case m.transient() && m.class != MalformedOutput:
			return false
		case m.weight <= cause:
			return slices.ContainsFunc(failures, explainsIt)
		default:
			return m.code == codeCompile && slices.ContainsFunc(beforeCompiling, explainsIt)
		}
	})
}

// explains reports whether result is only what came of a failure near it.
func (r *reading) explains(failure, result match) bool {
	below := result.start.Line - failure.start.Line
	distance := max(below, -below)
	switch {
	case failure.start.Before(result.end) && result.start.Before(failure.end):
		return false
	case distance > causeReach: // a script may go on for a while before it misses a file
		return below > 0 && failure.weight >= cause && failure.transient() && result.permanent() && result.followsFailedDownload()
	case result.class == MalformedOutput: // an error page does not parse
		return failure.code.isStatus() && failure.weight >= symptom
	case !result.permanent() || !failure.transient():
		return false
	case below > 0 && r.isClear(failure) && !result.code.isStatus() && !result.isBareRefusal() && result.class != Cancelled:
		return true // whatever comes soon after a clear passing fault may come of it
	case result.code == CodeUsage && result.weight == symptom: // many programs print their usage after any error
		return below > 0 && failure.weight >= vague
	case result.followsFailedDownload():
		// A dropped connection explains what is below it, and a failure that was retried a vague message there.
		ledTo := below > 0 && (failure.weight == effect || failure.weight == warned && result.weight <= symptom)
		return (ledTo || failure.weight >= min(result.weight, symptom)) && !r.wraps(failure, result)
	case result.isBareRefusal():
		return failure.weight >= symptom && distance <= result.explanationReach() && failure.class != Network && !failure.code.isStatus()
	default: // a login that got no answer was not refused
		isItsReason := result.end.Before(failure.start) && failure.code != "SERVER.TRY_AGAIN"
		return result.code == codeCredentials && distance == 0 &&
			(failure.weight >= cause || failure.weight == symptom && (failure.class == Timeout || isItsReason))
	}
}

// isClear is true of an ordinary error, unless it may be the rest of a warning.
func (r *reading) isClear(m match) bool {
	return m.weight >= cause && lastLine(r.roles[max(0, m.start.Line-closingReach):m.start.Line], warns, 0) < 0
}

// wraps recognises "cannot connect: no such database", and a reason that is
// indented below "the request failed".
func (r *reading) wraps(outer, inner match) bool {
	above, line := r.lines[outer.end.Line], r.lines[inner.start.Line]
	if outer.end.Line < inner.start.Line {
		return outer.weight <= vague && inner.weight >= vague && len(line)-len(unindent(line)) > len(above)-len(unindent(above))
	}
	return outer.weight <= symptom && inner.weight >= vague && outer.end.Before(inner.start) && strings.Contains(line[outer.end.Column:inner.start.Column], ": ")
}

// followsFailedDownload is true of what goes wrong when a file did not arrive whole.
func (m match) followsFailedDownload() bool {
	return m.weight <= hint || m.class == NotFound && !m.code.isStatus() || slices.Contains([]Code{
		"LOCAL.SYNTAX", "LOCAL.DEPENDENCY", "LOCAL.FILE", codeCompile, "PACKAGE.CHECKSUM", "PACKAGE.SIGNATURE",
		"PACKAGE.PROJECT", "PACKAGE.BUILD", "GIT.WORK_TREE",
	}, m.code)
}

// isBareRefusal is true of the refusals that servers also give when they are busy or not ready.
func (m match) isBareRefusal() bool {
	return slices.Contains([]Code{
		"HTTP.400", "HTTP.403", "HTTP.405", "HTTP.409", "HTTP.412", "HTTP.422", codeInvalidRequest, "CLOUD.INVALID",
		"CLOUD.REFUSED", "GH.REFUSED", codeHookDeclined, "GIT.PUSH.REJECTED",
	}, m.code)
}

// explanationReach is how far from a bare refusal its reason may stand. A git
// server's hook gives it well before git reports the refusal.
func (m match) explanationReach() int {
	if m.code.Matches("GIT.*") {
		return causeReach
	}
	return closingReach
}
