package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/plaintext"
)

const (
	// errorReach is how many lines before the end an error may begin: a stack and a response may follow it.
	errorReach = 200
	// closingLines are read where no line is marked as an error.
	closingLines = 12

	codeNoResult classify.Code = "MODEL.EMPTY_RESPONSE"
)

// judge goes by the turn's final error, and never by its prompt, its transcript or its answer.
func (a *agentCLI) judge(t turn, end End) classify.Finding {
	stdout, stderr, inTranscript := plainLines(end.Stdout), plainLines(end.Stderr), false
	if a.lastSection != nil {
		stderr, inTranscript = a.lastSection(stderr)
	}
	var accounts []string
	switch {
	case t.failed:
		accounts = []string{t.message, t.message + "\n" + t.detail}
	case t.hasEvents && t.ended && end.ExitCode == 0:
		return classify.Finding{}
	case t.hasEvents:
	case end.ExitCode != 0 && a.answerErrors != nil && len(stdout) > 0:
		accounts = []string{cmp.Or(markedError(stdout, a.answerErrors), stdout[len(stdout)-1])}
	case end.ExitCode != 0:
	case len(stdout) == 1 && opensWith(stdout[0], a.answerErrors):
		accounts = stdout
	case len(stdout) > 0 || len(stderr) == 0 || !opensWith(stderr[len(stderr)-1], a.errorOpenings):
		return classify.Finding{}
	}
	found := firstKnown(end, append(accounts, a.errorsIn(stderr, inTranscript)...))
	switch {
	case found.Class == classify.Unknown && t.hasEvents && !t.ended && !t.failed && (end.ExitCode == 0 || len(end.Stdout) > 0):
		return classify.Finding{Class: classify.MalformedOutput, Code: codeNoResult, Evidence: "the agent stopped before the end of its turn"}
	case t.resetsAt > 0 && (found.SpentQuota() || found.Class == classify.RateLimit):
		found.Class, found.UsageLimit = classify.RateLimit, true
		found.RetryAfter = max(time.Unix(t.resetsAt, 0).Sub(end.Now), time.Millisecond)
	case found.UsageLimit && found.RetryAfter > a.lateReset && strings.Contains(found.Evidence, "again at "):
		found.RetryAfter += a.lateReset
	}
	return found
}

// judgeStderr is for a turn whose stdout is out of sight.
func (a *agentCLI) judgeStderr(end End) classify.Finding {
	if end.ExitCode == 0 || end.Stopped {
		return classify.Finding{}
	}
	return a.judge(turn{}, end)
}

// errorsIn returns what on stderr may be the final error, the likeliest first.
func (a *agentCLI) errorsIn(stderr []string, inTranscript bool) []string {
	if marked := markedError(stderr, a.errorOpenings); marked != "" || len(stderr) == 0 || inTranscript {
		return []string{marked}
	}
	return []string{stderr[len(stderr)-1], strings.Join(stderr[max(0, len(stderr)-closingLines):], "\n")}
}

// firstKnown classifies each account in turn. If none is recognised, the first is the evidence.
func firstKnown(end End, accounts []string) (first classify.Finding) {
	accounts = slices.DeleteFunc(accounts, func(account string) bool { return strings.TrimSpace(account) == "" })
	if len(accounts) == 0 {
		accounts = []string{fmt.Sprint("exit status ", end.ExitCode)}
	}
	for _, account := range accounts {
		f := end.Failure
		f.ExitCode, f.Stdout, f.Stderr = cmp.Or(f.ExitCode, 1), nil, []byte(account)
		found := classify.Classify(f, end.Rules)
		if found.Class != classify.Unknown {
			return found
		}
		first = cmp.Or(first, found)
	}
	return first
}

// markedError returns the lines from the last one that opens an error, or "".
func markedError(lines, openings []string) string {
	lines = lines[max(0, len(lines)-errorReach):]
	for at, line := range slices.Backward(lines) {
		if opensWith(line, openings) {
			return strings.Join(lines[at:], "\n")
		}
	}
	return ""
}

func opensWith(line string, openings []string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(line, opening) })
}

// plainLines returns the lines that are not blank, without colour.
func plainLines(output []byte) []string {
	return slices.DeleteFunc(strings.Split(plaintext.Of(output), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}
