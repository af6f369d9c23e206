package engine

import (
	"io"

	"retryx/internal/classify"
	"retryx/internal/expect"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// watch is all that reads an attempt's output as it streams past. A plain run has none of it.
type watch struct {
	// expected is --expect, and nonBlank is --escalate-temp.
	expected, nonBlank     *expect.Check
	retryMatch, abortMatch []*expect.Check
}

// sighting is what a watch saw.
type sighting struct {
	unexpected, blank          classify.Finding
	retryMatched, abortMatched bool
}

// watch connects the checks that the settings ask for to an attempt's streams.
func (c *course) watch(attempt *runner.Attempt) *watch {
	w := &watch{}
	if len(c.settings.Expect) > 0 {
		w.expected = c.newCheck(&attempt.Answer, c.settings.Expect...)
	}
	if c.settings.EscalateTemp {
		w.nonBlank = c.newCheck(&attempt.Answer, expect.NonEmpty())
	}
	c.part = c.program.Begin(tool.Setup{Answer: attempt.Answer, PromptRetries: c.settings.PromptRetries, Plain: c.withoutInnerLayer})
	if c.part.Stdout != nil {
		attempt.Answer = c.part.Stdout
	}
	for _, tap := range []*io.Writer{&attempt.TapStdout, &attempt.TapStderr} {
		for _, pattern := range c.settings.RetryMatch {
			w.retryMatch = append(w.retryMatch, c.newCheck(tap, pattern))
		}
		for _, pattern := range c.settings.AbortMatch {
			w.abortMatch = append(w.abortMatch, c.newCheck(tap, pattern))
		}
	}
	return w
}

// newCheck adds a check to those that stream already feeds.
func (c *course) newCheck(stream *io.Writer, all ...expect.Expectation) *expect.Check {
	check := expect.NewCheck(all)
	if c.job.OnTerminal {
		check.FromTerminal()
	}
	if *stream == nil {
		*stream = check
	} else {
		*stream = io.MultiWriter(*stream, check)
	}
	return check
}

// finish ends every check. The transcript must have been read to its end first.
func (w *watch) finish() sighting {
	seen := sighting{retryMatched: anyHolds(w.retryMatch), abortMatched: anyHolds(w.abortMatch)}
	if w.expected != nil {
		seen.unexpected = w.expected.Finding()
	}
	if w.nonBlank != nil {
		seen.blank = w.nonBlank.Finding()
	}
	return seen
}

func anyHolds(checks []*expect.Check) bool {
	holds := false
	for _, check := range checks {
		holds = !check.Finding().Failed() || holds
	}
	return holds
}
