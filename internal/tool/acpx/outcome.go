package acpx

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"retryx/internal/classify"
)

const (
	outcomeUnknown = "the outcome of the session's turn is unknown: it may have done its work"
	// internalError is the protocol's name for any exception. It says nothing of a server.
	internalError = "Internal error"
	// signalled is the exit code above which a signal ended the command.
	signalled = 128
)

// Outcome is how an attempt really went.
type Outcome struct {
	// Finding is zero for a success. A turn can fail although acpx exits 0.
	Finding classify.Finding
	// Hazard, if set, is a clause that says why a rerun would be blind. It is
	// set after a success too, which a check of the answer may yet fail.
	Hazard string
	// Allowed, if set, is a clause that says how the turn was free to edit unseen.
	Allowed string
	// FlagRejected means that this acpx is too old for a --prompt-retries that
	// the command did not have of its own.
	FlagRejected bool
}

// Outcome ends the reading, and judges the attempt by it, by f's exit code and
// by f's stderr. Neither the prompt nor the answer is ever classified.
func (r *Reader) Outcome(f classify.Failure, userRules []classify.UserRule) Outcome {
	r.finish()
	e := ending{Reader: r, failure: f, rules: userRules, stderr: readStderr(f.Stderr)}
	finding := e.finding()
	added := r.invocation.rewritable() && !r.invocation.flags.Has(retriesFlag)
	rejected := added && finding.Failed() && !r.turn.connected && strings.Contains(e.fault().message, "unknown option '"+retriesFlag)
	hazard, allowed := e.hazard(finding)
	return Outcome{Finding: finding, Hazard: hazard, Allowed: allowed, FlagRejected: rejected}
}

// CutShort ends the reading of an attempt that retryx stopped, and returns the
// hazard of running it again, if any.
func (r *Reader) CutShort() (hazard, allowed string) {
	r.finish()
	if r.mayBeSession() {
		return outcomeUnknown, ""
	}
	return r.changes(), r.allowed()
}

func (r *Reader) mayBeSession() bool {
	return r.invocation.inSession() || r.invocation.opaque && !r.turn.fresh
}

// changes says why the command may have changed something, or is empty.
func (r *Reader) changes() string {
	i, approval := r.invocation, r.invocation.Approval()
	switch {
	case i.Subcommand() == "flow":
		return "a step of the flow may have changed something"
	case i.Subcommand() == "compare" && approval != "":
		return "with " + approval + ", an agent may have made a change that compare hides"
	case !i.IsTurn():
		return ""
	case r.turn.change != "":
		return r.turn.change
	case r.text.kindUnseen():
		return "the turn began a tool call that may have changed something"
	}
	return ""
}

// allowed says how a turn may have made a change that it does not show, or is empty.
func (r *Reader) allowed() string {
	switch approval := r.invocation.Approval(); {
	case approval == "" || !r.invocation.IsTurn():
	case r.turn.askedToChange:
		return "the turn asked for a permission, which " + approval + " may have granted"
	case r.format == quietFormat || r.format == undecided:
		return "with " + approval + ", the turn may have made a change that the quiet format hides"
	}
	return ""
}

// ending is all that is known of an attempt once acpx has exited.
type ending struct {
	*Reader
	failure classify.Failure
	rules   []classify.UserRule
	stderr  stderrParts
}

func (e ending) hazard(finding classify.Finding) (hazard, allowed string) {
	switch known := e.fault().known(); {
	case e.failure.ExitCode == 0:
	case known == &sessionLostTurn, e.mayBeSession() && e.failure.ExitCode > signalled:
		return outcomeUnknown, ""
	case finding.Code == agentDied.code && known == nil && (e.invocation.inSession() || e.stderr.inSession):
		// A session reports its agent's death, so silence means that the client died.
		return outcomeUnknown, ""
	case e.turn.change == "" && e.invocation.IsTurn() && e.neverPrompted(known):
		return "", ""
	}
	return e.changes(), e.allowed()
}

func (e ending) neverPrompted(known *cause) bool {
	// An error from npx means that it could not fetch acpx.
	return slices.Contains([]*cause{&agentWontStart, &agentMissing, &usage, &sessionBusy}, known) ||
		!e.turn.connected && !e.turn.answer.given && strings.HasPrefix(e.stderr.other, "npm ")
}

func (e ending) finding() classify.Finding {
	t := &e.turn
	// A script may have swallowed acpx's exit code.
	unfinished := e.invocation.IsTurn() && !t.finished && (e.format == jsonFormat && t.connected || !t.answer.given && e.fault().message != "")
	switch stop := stopCause(t.stopReason); {
	case e.failure.ExitCode != 0 || unfinished:
		return e.failed()
	case !e.invocation.IsTurn():
	case stop != nil:
		return stop.finding(e.failure, "the turn stopped with "+t.stopReason)
	case !t.answer.given && !t.usedTool:
		return noAnswer.finding(e.failure, "the turn ended with no answer")
	}
	return classify.Finding{}
}

// fault returns the error that ended the attempt, if one was printed.
func (e ending) fault() fault {
	// In text nothing marks the start of another try, so the last error on show
	// may be one that acpx had already got past.
	resent := e.format == textFormat && e.stderr.resent > 0 && e.stderr.resent >= e.turn.faults
	switch {
	case e.format == jsonFormat && e.turn.fault.message != "":
		return e.turn.fault
	case e.stderr.fault.message != "" || resent:
		return e.stderr.fault
	}
	return e.turn.fault
}

func (e ending) failed() classify.Finding {
	fault, exitCode := e.fault(), e.failure.ExitCode
	byExit := exitCause(exitCode)
	switch {
	case byExit != nil:
		// The last error on stdout need not be what this exit code is about.
		return e.byCause(byExit, e.exitEvidence(fault))
	case e.turn.cancelSent && !e.turn.finished || e.format == jsonFormat && e.turn.stopReason == "cancelled":
		return cancelled.finding(e.failure, "acpx was interrupted, and cancelled the turn")
	case exitCode > 1:
		return e.classify(e.stderr.other, exitCode)
	case fault.message != "":
		return e.explain(fault)
	}
	return e.unexplained()
}

func (e ending) exitEvidence(f fault) string {
	if e.format == textFormat && e.failure.ExitCode != 4 {
		f = e.stderr.fault
	}
	bare := fmt.Sprintf("acpx exited %d", e.failure.ExitCode)
	if e.failure.ExitCode == 5 {
		bare = "a permission that the agent asked for was denied"
	}
	return cmp.Or(f.message, e.stderr.other, bare)
}

// explain judges an error's message.
func (e ending) explain(f fault) classify.Finding {
	known := f.known()
	if known != nil && known != &agentWontStart {
		return e.byCause(known, f.message)
	}
	message := strings.TrimLeft(strings.TrimPrefix(f.message, internalError), ":; ")
	// One line, as quiet prints it, so that every format is judged alike.
	message = strings.Join(strings.Fields(message), " ")
	if found := e.classify(message, 1); found.Class != classify.Unknown {
		return found
	}
	return e.byCause(cmp.Or(known, &agentError), f.message)
}

// unexplained judges an exit of 1 with no error that is surely acpx's.
func (e ending) unexplained() classify.Finding {
	t, i := &e.turn, e.invocation
	// With --verbose, stderr is the agent's log.
	explained := e.stderr.other != "" && !t.connected && !i.flags.Has("--verbose")
	switch {
	case explained && strings.HasPrefix(e.stderr.other, internalError):
		// In quiet, 0.8.0 prints an agent's error with no tag.
		return e.explain(fault{message: e.stderr.other})
	case explained || !i.IsTurn() || t.finished && (i.opaque || e.format == jsonFormat):
		return e.classify(e.stderr.other, 1)
	case !t.connected && i.flags.Has("--json-strict"):
		return usage.finding(e.failure, "acpx printed nothing, as it does for an unknown option under --json-strict")
	}
	return agentDied.finding(e.failure, "the agent stopped before the end of its turn")
}

// byCause returns a cause's finding, unless one of the user's rules matches the message.
func (e ending) byCause(c *cause, message string) classify.Finding {
	if slices.ContainsFunc(e.rules, func(rule classify.UserRule) bool { return rule.Match.MatchString(message) }) {
		return e.classify(message, 1)
	}
	return c.finding(e.failure, message)
}

func (e ending) classify(message string, exitCode int) classify.Finding {
	return classify.Classify(classify.Failure{
		ExitCode: exitCode, Stderr: []byte(message), Now: e.failure.Now, Mask: e.failure.Mask,
	}, e.rules)
}
