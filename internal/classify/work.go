package classify

import "slices"

// Work is what a failure's output shows of the work that was asked for, where
// its code alone does not tell.
type Work uint8

// The zero Work leaves it to the code.
const (
	WorkNotBegun Work = iota + 1
	WorkInDoubt
	WorkExists
)

// TurnedAway reports whether the request provably had no effect.
func (f Finding) TurnedAway() bool {
	return f.Work == WorkNotBegun || f.Work == 0 && f.Code.turnsAway()
}

// Unreachable reports whether the host could not be reached at all.
func (f Finding) Unreachable() bool { return f.Code.isUnreachable() }

// AlreadyThere reports whether work was refused because it has been done.
func (f Finding) AlreadyThere() bool {
	return f.Work == WorkExists || slices.Contains([]Code{"PACKAGE.ALREADY_PUBLISHED", "RESOURCE.EXISTS", "GIT.TAG_EXISTS"}, f.Code)
}

func (c Code) isUnreachable() bool {
	return slices.Contains([]Code{"NET.DNS", "NET.REFUSED", "NET.UNREACHABLE", "NET.CONNECT", "NET.CONNECT_TIMEOUT"}, c)
}

func (c Code) turnsAway() bool {
	return c.isUnreachable() || slices.Contains([]Code{
		"HTTP.408", "HTTP.420", "HTTP.423", "HTTP.425", "HTTP.429", "HTTP.503", "HTTP.529", codeRateLimit, "RSYNC.BUSY",
		"MODEL.OVERLOADED", "DOCKER.DAEMON_DOWN", "DB.UNAVAILABLE", "DB.CONTENTION", "RESOURCE.BUSY", "GIT.LOCK",
		"PACKAGE.LOCK", "TERRAFORM.STATE_LOCK", "HELM.IN_PROGRESS", "K8S.CONFLICT", "CLOUD.BUSY", "GH.BRANCH_MOVED",
	}, c)
}

// work reads what became of the work from the lines around the cause.
func (r *reading) work(best match) Work {
	switch {
	case best.permanent() && best.class != Auth && r.hasRoleNear(saysExists, best, causeReach):
		return WorkExists
	case !best.transient():
		return 0
	case best.weight < symptom, best.ambiguous, r.anyFollowsRequest(), r.wentOnAfter(best):
		return WorkInDoubt
	case r.roles[best.start.Line]&connects != 0 && !best.code.isStatus():
		return WorkNotBegun
	default:
		return 0
	}
}

// wentOnAfter reports whether the command got far enough past a fault to fail of something else.
func (r *reading) wentOnAfter(fault match) bool {
	return slices.ContainsFunc(r.matches, func(m match) bool {
		return m.permanent() && m.weight >= symptom && m.start.Line > fault.end.Line && r.roles[m.start.Line]&advises == 0 &&
			!m.code.isStatus() && !m.isBareRefusal()
	})
}

func (r *reading) anyFollowsRequest() bool { return slices.ContainsFunc(r.matches, r.followsRequest) }

// followsRequest reports whether a match is a fault that can come after a request
// was sent. One is enough for doubt, even if the program then tried again and
// could not connect.
func (r *reading) followsRequest(m match) bool {
	if m.code.isStatus() {
		return m.class == ServerError && m.weight >= symptom && !m.code.turnsAway()
	}
	dropped := m.weight >= effect && slices.Contains([]Code{
		"NET.RESET", "NET.CLOSED", "NET.TRUNCATED", "NET.HTTP2", "TIMEOUT.READ", "TLS.INTERRUPTED", "SSH.DISCONNECTED",
	}, m.code)
	timedOut := m.weight >= cause && m.class == Timeout
	return (dropped || timedOut) && r.roles[m.start.Line]&connects == 0 && !slices.ContainsFunc(r.matches, m.isPartOfTurningAway)
}

// isPartOfTurningAway reports whether other, on m's line, shows that m came before any request.
// "dial tcp: i/o timeout" holds the words of a read that timed out, and curl has
// one exit code for all its timeouts.
func (m match) isPartOfTurningAway(other match) bool {
	within := !m.start.Before(other.start) && m.start.Before(other.end)
	return (within || m.code == "TIMEOUT.DEADLINE") && other.start.Line == m.start.Line && other.code.turnsAway() && !other.ambiguous
}
