package acpx

import (
	"slices"
	"strings"

	"retryx/internal/classify"
)

// cause is one way in which acpx fails.
type cause struct {
	class classify.Class
	code  classify.Code
}

var (
	refused         = cause{classify.Rejected, "ACPX.TURN.REFUSED"}
	cancelled       = cause{classify.Cancelled, "ACPX.TURN.CANCELLED"}
	outOfTokens     = cause{classify.Rejected, "ACPX.TURN.MAX_TOKENS"}
	outOfRequests   = cause{classify.Rejected, "ACPX.TURN.MAX_REQUESTS"}
	noAnswer        = cause{classify.MalformedOutput, "ACPX.TURN.EMPTY"}
	timedOut        = cause{classify.Timeout, "ACPX.TIMEOUT"}
	agentDied       = cause{classify.MalformedOutput, "ACPX.AGENT.DIED"}
	agentGarbled    = cause{classify.MalformedOutput, "ACPX.AGENT.PARSE_ERROR"}
	agentMissing    = cause{classify.NotFound, "ACPX.AGENT.NOT_FOUND"}
	agentWontStart  = cause{classify.InvalidRequest, "ACPX.AGENT.STARTUP_FAILED"}
	unsupported     = cause{classify.InvalidRequest, "ACPX.AGENT.UNSUPPORTED"}
	agentError      = cause{classify.Unknown, "ACPX.AGENT.ERROR"}
	authRequired    = cause{classify.Auth, "ACPX.AUTH_REQUIRED"}
	denied          = cause{classify.Rejected, "ACPX.PERMISSION_DENIED"}
	usage           = cause{classify.InvalidRequest, "ACPX.USAGE"}
	fileMissing     = cause{classify.NotFound, "ACPX.FILE_NOT_FOUND"}
	noSession       = cause{classify.NotFound, "ACPX.SESSION.NOT_FOUND"}
	sessionBusy     = cause{classify.Contention, "ACPX.SESSION.BUSY"}
	sessionLostTurn = cause{classify.MalformedOutput, "ACPX.SESSION.OUTCOME_UNKNOWN"}
)

// Codes lists the codes that this package gives. A provider's error that is
// recognised gets the code that it would from any other command.
func Codes() []classify.Code {
	var codes []classify.Code
	for _, c := range []cause{
		refused, cancelled, outOfTokens, outOfRequests, noAnswer, timedOut, agentDied, agentGarbled, agentMissing,
		agentWontStart, unsupported, agentError, authRequired, denied, usage, fileMissing, noSession, sessionBusy, sessionLostTurn,
	} {
		codes = append(codes, c.code)
	}
	return codes
}

func (c cause) finding(f classify.Failure, evidence string) classify.Finding {
	return classify.Finding{Class: c.class, Code: c.code, Evidence: f.Excerpt(evidence)}
}

// wordings are how acpx's own errors, and the protocol's, begin. Messages are
// all that the three formats have in common: text shows no detail code.
var wordings = []struct {
	cause    *cause
	prefixes []string
}{
	{&agentDied, []string{"ACP agent disconnected during request", "ACP connection closed"}},
	{&agentWontStart, []string{"ACP agent exited before initialize completed"}},
	{&agentMissing, []string{"Failed to spawn agent command"}},
	{&unsupported, []string{
		"GitHub Copilot CLI ACP stdio mode is not available", "Invalid params", "Invalid request", "Method not found",
		`"Method not found"`,
	}},
	{&agentGarbled, []string{"Parse error"}},
	{&authRequired, []string{"Authentication required", "agent advertised auth methods"}},
	{&cancelled, []string{"Prompt cancelled before execution"}},
	{&usage, []string{
		"error: unknown option", "error: unknown command", "error: option '", "error: required option",
		"error: missing required argument", "error: too many arguments", "Invalid JSON in ", "Invalid config",
		"Invalid --agent command", "exec subcommand is disabled", "Session queue owner uses a different MCP config",
		"Queue request exceeded",
	}},
	{&fileMissing, []string{"ENOENT: no such file or directory, open "}},
	{&sessionBusy, []string{
		"Queue owner is overloaded", "Queue owner is shutting down", "Queue owner shutting down before prompt execution",
		"Queue request targeted a stale queue owner", "Session queue owner is running but not accepting",
	}},
	{&sessionLostTurn, []string{
		"Queue owner disconnected", "Queue owner did not acknowledge", "Queue owner returned", "Queue owner sent",
	}},
}

// known returns the cause that the fault's code or wording names, or nil.
func (f fault) known() *cause {
	switch f.rpcCode {
	case "-32700":
		return &agentGarbled
	case "-32600", "-32601", "-32602":
		return &unsupported
	}
	for _, wording := range wordings {
		if hasAnyPrefix(f.message, wording.prefixes) {
			return wording.cause
		}
	}
	return nil
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func exitCause(exitCode int) *cause {
	switch exitCode {
	case 2:
		return &usage
	case 3:
		return &timedOut
	case 4:
		return &noSession
	case 5:
		return &denied
	case 130:
		return &cancelled
	}
	return nil
}

func stopCause(reason string) *cause {
	switch reason {
	case "refusal":
		return &refused
	case "cancelled":
		return &cancelled
	case "max_tokens":
		return &outOfTokens
	case "max_turn_requests":
		return &outOfRequests
	}
	return nil
}
