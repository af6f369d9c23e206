package tool

import (
	"bytes"
	"slices"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/plaintext"
)

// begin reads the attempts of an action whose exit code misleads.
func (a Action) begin() Attempt {
	if a.Errors == nil {
		return Attempt{}
	}
	return Attempt{Read: a.read}
}

func (a Action) read(end End) Reading {
	switch {
	case end.Stopped:
		return Reading{}
	case end.ExitCode == 0:
		return Reading{Finding: firstTransient(end, paragraphs(end.text(), a.Errors))}
	case end.ExitCode == a.Answer && len(paragraphs(end.text(), a.Errors)) == 0:
		return Reading{Answer: true}
	}
	return Reading{Finding: end.Classified()}
}

// firstTransient returns the finding of the first message that tells of a transient failure.
func firstTransient(end End, messages []string) classify.Finding {
	for _, message := range messages {
		if found := end.classifyText(message, 1); found.Class.Verdict() == classify.Transient {
			return found
		}
	}
	return classify.Finding{}
}

// paragraphs returns the lines that begin with one of starts, each with the indented lines below it.
func paragraphs(text string, starts []string) []string {
	var found []string
	open := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "":
		case slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(trimmed, start) }):
			found, open = append(found, line), true
		case open && strings.IndexAny(line, " \t") == 0:
			found[len(found)-1] += line
		default:
			open = false
		}
	}
	return found
}

// text returns both streams without their colours.
func (e End) text() string {
	var text strings.Builder
	filter := plaintext.Filter{To: &text}
	_, _ = filter.Write(bytes.ReplaceAll(slices.Concat(e.Stdout, []byte("\n"), e.Stderr), []byte("\r"), []byte("\n")))
	return text.String()
}

// classifyText judges a message as if it were all that a failed attempt had printed.
func (e End) classifyText(message string, exitCode int) classify.Finding {
	e.ExitCode, e.Stdout, e.Stderr = exitCode, nil, []byte(message)
	return classify.Classify(e.Failure, e.Rules)
}
