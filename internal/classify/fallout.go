package classify

import (
	"slices"
	"strings"
)

// explains reports whether result is only what came of a failure near it.
func (r *reading) explains(failure, result match) bool {
	below := result.start.Line - failure.start.Line
	distance := max(below, -below)
	switch {
	case distance > causeReach, failure.start.Before(result.end) && result.start.Before(failure.end):
		return false
	case result.class == MalformedOutput: // an error page does not parse
		return failure.code.isStatus() && failure.weight >= symptom
	case !result.permanent() || !failure.transient():
		return false
	case result.followsFailedDownload():
		// A dropped connection explains what is below it, and a failure that was retried a vague message there.
		ledTo := below > 0 && (failure.weight == effect || failure.weight == warned && result.weight <= symptom)
		return (ledTo || failure.weight >= min(result.weight, symptom)) && !r.wraps(failure, result)
	case result.isBareRefusal():
		return failure.weight >= symptom && distance <= result.explanationReach() && failure.class != Network && !failure.code.isStatus()
	default: // a login that timed out was not refused
		return result.code == codeCredentials && failure.class == Timeout && failure.weight >= symptom && distance == 0
	}
}

// wraps recognises "cannot connect: no such database".
func (r *reading) wraps(outer, inner match) bool {
	return outer.weight <= symptom && outer.end.Line == inner.start.Line && outer.end.Before(inner.start) &&
		strings.Contains(r.lines[inner.start.Line][outer.end.Column:inner.start.Column], ": ")
}

// followsFailedDownload is true of what goes wrong when a file did not arrive whole.
func (m match) followsFailedDownload() bool {
	return m.weight <= hint || m.class == NotFound && !m.code.isStatus() || slices.Contains([]Code{
		"LOCAL.SYNTAX", "LOCAL.DEPENDENCY", "LOCAL.FILE", "LOCAL.COMPILE", "PACKAGE.CHECKSUM", "PACKAGE.SIGNATURE",
		"PACKAGE.PROJECT", "PACKAGE.BUILD", "GIT.WORK_TREE",
	}, m.code)
}

// isBareRefusal is true of the refusals that servers also give when they are busy or not ready.
func (m match) isBareRefusal() bool {
	return slices.Contains([]Code{
		"HTTP.400", "HTTP.403", "HTTP.405", "HTTP.409", "HTTP.412", "HTTP.422", codeInvalidRequest, "CLOUD.INVALID",
		codeHookDeclined, "GIT.PUSH.REJECTED",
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
