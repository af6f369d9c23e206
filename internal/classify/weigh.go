package classify

import "slices"

// heaviest picks the match that explains the failure. Its weight is zero if none does.
func heaviest(matches []match) match {
	var best, bug match
	last := lastMatched(matches, symptom)
	for _, m := range matches {
		if m.outweighs(best) {
			best = m
		}
		if m.code == codeScriptBug && m.weight == cause && m.start.Line == last {
			bug = m
		}
	}
	// What an uncaught bug quotes is a name or a value, and what came before it
	// was survived. But Node's fetch reports the network's faults as a TypeError.
	isFetch := func(m match) bool { return m.start == bug.start && m.class == Network }
	if bug.weight > 0 && best.weight < conclusive && !slices.ContainsFunc(matches, isFetch) {
		return bug
	}
	return preferStatus(best, matches)
}

// outweighs prefers the later of two equals, since errors are wrapped from the
// outside in, then the longer, and then that of the later, more specific table.
func (m match) outweighs(other match) bool {
	switch {
	case m.weight != other.weight:
		return m.weight > other.weight
	case m.end != other.end:
		return other.end.Before(m.end)
	default:
		return !other.start.Before(m.start)
	}
}

// preferStatus names the cause by its HTTP status, if one says the same thing.
func preferStatus(best match, matches []match) match {
	if best.code.isStatus() || best.class == Rejected {
		return best
	}
	var status match
	for _, m := range matches {
		// A gateway that reports its own network trouble is still a server's error.
		relays := m.class == ServerError && (best.class == Network || best.class == Timeout) && m.start.Line == best.start.Line
		if m.code.isStatus() && (m.class == best.class || relays) && m.weight >= min(best.weight, cause) && m.outweighs(status) {
			status = m
		}
	}
	if status.weight > 0 {
		best.class, best.code = status.class, status.code
	}
	return best
}
