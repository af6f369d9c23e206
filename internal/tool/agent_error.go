package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"retryx/internal/classify"
)

const (
	// errorReach is how many lines before the end an error may begin: a stack and a response may follow it.
	errorReach = 200
	// mostErrors are tried, since the last may only say that there was one.
	mostErrors = 3

	codeNoResult classify.Code = "MODEL.EMPTY_RESPONSE"
	codeStopped  classify.Code = "MODEL.STOPPED"
)

// judge goes by the turn's final error, and never by its prompt, its transcript or its answer.
func (r *outputRules) judge(t turn, end End) classify.Finding {
	if t.outOfTokens {
		return classify.Finding{Class: classify.Rejected, Code: codeStopped, Evidence: "the answer was cut short: the turn stopped with max_tokens"}
	}
	accounts, failed := r.finalError(t, end)
	if !failed {
		return classify.Finding{}
	}
	found := firstKnown(end, accounts)
	switch {
	case found.Class == classify.Unknown && t.hasEvents && !t.ended && !t.failed && (end.ExitCode == 0 || len(end.Stdout) > 0):
		return classify.Finding{Class: classify.MalformedOutput, Code: codeNoResult, Evidence: "the agent stopped before the end of its turn"}
	case t.resetsAt > 0 && (found.SpentQuota() || found.Class == classify.RateLimit):
		found.Class, found.UsageLimit = classify.RateLimit, true
		found.RetryAfter = max(time.Unix(t.resetsAt, 0).Sub(end.Now), time.Millisecond)
	case found.UsageLimit && found.RetryAfter > r.lateReset && strings.Contains(found.Evidence, "again at "):
		found.RetryAfter += r.lateReset
	}
	return found
}

// finalError returns the texts that may tell why the turn failed, the likeliest first.
func (r *outputRules) finalError(t turn, end End) (accounts []string, failed bool) {
	stdout, stderr, inTranscript := plainLines(end.Stdout), plainLines(end.Stderr), false
	if r.lastSection != nil {
		stderr, inTranscript = r.lastSection(stderr)
	}
	switch accounts = r.errorsIn(stderr, inTranscript); {
	case t.failed && t.message != "":
		return []string{t.message, t.message + "\n" + t.detail}, true
	case t.hasEvents:
		return append([]string{t.detail}, accounts...), t.failed || !t.ended || end.ExitCode != 0
	case end.ExitCode != 0 && r.answerErrors != nil && len(stdout) > 0:
		return slices.Concat(markedErrors(stdout, r.answerErrors, 1), stdout[len(stdout)-1:], accounts), true
	case end.ExitCode != 0:
		return append(accounts, markedErrors(stdout, r.errorOpenings, 1)...), true
	case len(stdout) > 0:
		return stdout, len(stdout) == 1 && r.isOwnMessage != nil && r.isOwnMessage(stdout[0])
	default:
		return accounts, len(stderr) > 0 && opensWith(stderr[len(stderr)-1], r.errorOpenings)
	}
}

// errorsIn reads stderr. In a transcript, only the last marked line can be the agent's own.
func (r *outputRules) errorsIn(stderr []string, inTranscript bool) []string {
	if inTranscript {
		return markedErrors(stderr, r.errorOpenings, 1)
	}
	if marked := markedErrors(stderr, r.errorOpenings, mostErrors); marked != nil || len(stderr) == 0 {
		return marked
	}
	return []string{stderr[len(stderr)-1], strings.Join(stderr, "\n")}
}

// judgeStderr is for a turn whose stdout is out of sight.
func (r *outputRules) judgeStderr(end End) classify.Finding {
	if end.ExitCode == 0 || end.Stopped {
		return classify.Finding{}
	}
	return r.judge(turn{}, end)
}

// firstKnown classifies each account in turn. If none is recognised, the first is the evidence.
func firstKnown(end End, accounts []string) (first classify.Finding) {
	accounts = slices.DeleteFunc(accounts, isBlank)
	if len(accounts) == 0 {
		accounts = []string{fmt.Sprint("exit status ", end.ExitCode)}
	}
	for _, account := range accounts {
		found := end.classifyText(account, cmp.Or(end.ExitCode, 1))
		if found.Class != classify.Unknown {
			return found
		}
		first = cmp.Or(first, found)
	}
	return first
}

// markedErrors returns the text from each of the last lines that open an error, the last first.
func markedErrors(lines, openings []string, most int) (errors []string) {
	lines = lines[max(0, len(lines)-errorReach):]
	for at, line := range slices.Backward(lines) {
		if len(errors) < most && opensWith(line, openings) {
			errors = append(errors, strings.Join(lines[at:], "\n"))
		}
	}
	return errors
}

// opensWith looks past a time or a symbol at the start of the line.
func opensWith(line string, openings []string) bool {
	bare := strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
	if stamp, rest, found := strings.Cut(line, "] "); found && strings.HasPrefix(stamp, "[2") {
		bare = rest
	}
	return hasAnyPrefix(line, openings) || hasAnyPrefix(bare, openings)
}
