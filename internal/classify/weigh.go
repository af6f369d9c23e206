package classify

// How many lines above the last error a weightier one can stand and still be
// its cause. A response's headers may come between a refusal and its reason.
const (
	causeReach  = 12
	reasonReach = 40
)

// weigh picks the sighting that explains the failure. Its weight is zero if none does.
func (r *reading) weigh() sighting {
	if bug, ok := r.finalBug(); ok {
		return bug
	}
	last := r.lastErrorLine()
	var best sighting
	for _, s := range r.sightings {
		if r.reaches(s, last) && s.outweighs(best) {
			best = s
		}
	}
	switch {
	case best.weight == 0:
		return best
	case !r.overtaken(best, last):
		return r.preferStatus(best, last)
	case r.sightings[0].weight == hint:
		return r.sightings[0]
	default:
		return sighting{}
	}
}

// lastErrorLine returns the last line with a recognised error, or 0.
func (r *reading) lastErrorLine() int {
	for _, s := range r.sightings {
		if s.weight >= effect {
			return r.out.lineOf(s.first)
		}
	}
	return 0
}

func lastLineWith(wanted role, lines []line) int {
	at := len(lines) - 1
	for at >= 0 && lines[at].roles&wanted == 0 {
		at--
	}
	return at
}

func (r *reading) reaches(s sighting, last int) bool {
	distance := last - r.out.lineOf(s.last)
	return s.weight >= conclusive || distance <= causeReach || s.weight >= reason && distance <= reasonReach
}

// outweighs prefers the later of two equals, since errors are wrapped from the
// outside in, and then the longer.
func (s sighting) outweighs(other sighting) bool {
	switch {
	case s.weight != other.weight:
		return s.weight > other.weight
	case s.last != other.last:
		return s.last > other.last
	default:
		return s.first < other.first
	}
}

// overtaken reports whether the command went on past best, and failed of
// something that no rule knows. Giving up takes fresher evidence than retrying.
func (r *reading) overtaken(best sighting, last int) bool {
	permanent := best.class.Verdict() == Permanent
	failedAt := lastLineWith(reportsError, r.out.lines)
	switch {
	case best.weight == hint, best.weight >= conclusive:
		return false
	case best.weight == warned:
		// A warning is the cause if a known trailer follows it, as with pip.
		at := r.out.lineOf(best.last)
		hasTrailer := r.out.lineOf(r.sightings[0].first) > at
		since := r.ordinaryLinesAfter(at)
		return !hasTrailer && (failedAt > at || since > causeReach || permanent && since > 0)
	case best.code == CodeUsage && best.weight >= cause:
		return false // help text of any length may follow
	case permanent && best.weight == symptom:
		return r.ordinaryLinesAfter(last) > causeReach
	default:
		return r.ordinaryLinesAfter(last) > reasonReach && (permanent && best.weight == cause || failedAt > last)
	}
}

// ordinaryLinesAfter leaves out the lines that go on describing an error.
func (r *reading) ordinaryLinesAfter(at int) int {
	count := 0
	for _, l := range r.out.lines[at+1:] {
		if l.roles&reportsError == 0 {
			count++
		}
	}
	return count
}

// preferStatus names the cause by its HTTP status, if one says the same thing.
func (r *reading) preferStatus(best sighting, last int) sighting {
	if best.code.isStatus() || best.class == Rejected {
		return best
	}
	for _, s := range r.sightings {
		// A gateway that reports its own network trouble is still a server's error.
		relays := s.class == ServerError && (best.class == Network || best.class == Timeout) &&
			r.out.lineOf(s.first) == r.out.lineOf(best.first)
		if s.code.isStatus() && (s.class == best.class || relays) && s.weight >= min(best.weight, cause) && r.reaches(s, last) {
			best.class, best.code = s.class, s.code
			break
		}
	}
	return best
}
