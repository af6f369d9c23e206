package classify

import "slices"

// hangUpReach is how many lines a server's refusal may stand above its hanging up.
const hangUpReach = 3

// objection returns the line that finds fault with the request in everyday
// words. They prove so little that they count only from a known speaker, and
// any sign of a passing fault overrules them, bar the hang-up after a refusal.
func (r *reading) objection(program Profile, best sighting) (line, bool) {
	if slices.ContainsFunc(r.sightings, sighting.suggestsPassingFault) {
		return line{}, false
	}
	lines := r.out.lines
	switch {
	case best.weight == effect:
		at := r.out.lineOf(best.first)
		return firstObjection(lines[max(0, at-hangUpReach):at], signed)
	case best.weight != 0:
		return line{}, false
	}
	closing := r.closingLines()
	if program.IsClient && (len(lines) == 1 || len(closing) > 0 && closing[0].roles&reportsError != 0) {
		return firstObjection(closing, 0)
	}
	return firstObjection(lines[max(0, len(lines)-causeReach):], signed)
}

func (s sighting) suggestsPassingFault() bool {
	return s.class.Verdict() == Transient && s.weight != effect
}

func firstObjection(lines []line, required role) (line, bool) {
	required |= objects
	for _, l := range lines {
		if l.roles&(required|warns|advises) == required {
			return l, true
		}
	}
	return line{}, false
}
