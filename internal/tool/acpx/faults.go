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

// wording is how one of acpx's own errors, or the protocol's, begins. Messages
// are all that the three formats have in common: text shows no detail code.
type wording struct {
	prefix string
	cause  *cause
}

var wordings = []wording{
	{"ACP agent disconnected during request", &agentDied},
	{"ACP connection closed", &agentDied},
	{"ACP agent exited before initialize completed", &agentWontStart},
	{"Failed to spawn agent command", &agentMissing},
	{"GitHub Copilot CLI ACP stdio mode is not available", &unsupported},
	{"Parse error", &agentGarbled},
	{"Invalid params", &unsupported},
	{"Invalid request", &unsupported},
	{"Method not found", &unsupported},
	{`"Method not found"`, &unsupported},
	{"Authentication required", &authRequired},
	{"agent advertised auth methods", &authRequired},
	{"Prompt cancelled before execution", &cancelled},
	{"error: unknown option", &usage},
	{"error: unknown command", &usage},
	{"error: option '", &usage},
	{"error: required option", &usage},
	{"error: missing required argument", &usage},
	{"error: too many arguments", &usage},
	{"Invalid JSON in ", &usage},
	{"Invalid config", &usage},
	{"Invalid --agent command", &usage},
	{"exec subcommand is disabled", &usage},
	{"Session queue owner uses a different MCP config", &usage},
	{"Queue request exceeded", &usage},
	{"ENOENT: no such file or directory, open ", &fileMissing},
	{"Queue owner is overloaded", &sessionBusy},
	{"Queue owner is shutting down", &sessionBusy},
	{"Queue owner shutting down before prompt execution", &sessionBusy},
	{"Queue request targeted a stale queue owner", &sessionBusy},
	{"Session queue owner is running but not accepting", &sessionBusy},
	{"Queue owner disconnected", &sessionLostTurn},
	{"Queue owner did not acknowledge", &sessionLostTurn},
	{"Queue owner returned", &sessionLostTurn},
	{"Queue owner sent", &sessionLostTurn},
}

// known returns the cause that the fault's code or wording names, or nil.
func (f fault) known() *cause {
	switch f.rpcCode {
	case "-32700":
		return &agentGarbled
	case "-32600", "-32601", "-32602":
		return &unsupported
	}
	at := slices.IndexFunc(wordings, func(w wording) bool { return strings.HasPrefix(f.message, w.prefix) })
	if at < 0 {
		return nil
	}
	return wordings[at].cause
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
