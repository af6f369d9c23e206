package engine

import (
	"io"
	"slices"
	"time"

	"retryx/internal/classify"
	"retryx/internal/expect"
	"retryx/internal/nested"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// watch is all that reads an attempt's output as it streams past. A plain run has none of it.
type watch struct {
	call *tool.Call
	part tool.Attempt
	// streams has the writers that the runner is to feed.
	streams runner.Attempt
	// kept, if set, takes the answer. Under --extract the checks of it are fed later, through extracted.
	kept       *answerFile
	extraction expect.Extraction
	extracted  io.Writer
	// ownErrors feeds the patterns in place of a stderr that may hold an agent's prompt and transcript.
	ownErrors io.Writer
	// expected is --expect, forbidden its not: patterns, and nonBlank is --escalate-temp.
	expected, nonBlank                *expect.Check
	forbidden, retryMatch, abortMatch []*expect.Check
}

// observation is all that is known of an attempt, before it is judged.
type observation struct {
	runner.Result
	started, ended time.Time
	pastDeadline   bool
	// inDoubt means that an earlier attempt may have been applied.
	inDoubt bool
	reports []nested.Report

	// The rest is added by watch.finish.
	failure   classify.Failure
	inner     nested.Reading
	reading   tool.Reading
	answer    expect.Answer
	answerErr error
	// complaint is what a failed validator printed.
	complaint []byte
	// isTranscript means that stdout holds an agent's prompt and answer.
	isTranscript                                 bool
	unexpected, blank                            classify.Finding
	forbiddenMatched, retryMatched, abortMatched bool
}

// newWatch prepares the tool's part in an attempt, and the checks that the settings ask for.
func newWatch(s subject, setup tool.Setup, onTerminal bool) *watch {
	w := &watch{call: s.call, kept: newAnswerFile(s.settings), extraction: s.settings.Extract}
	judged := &setup.Answer
	if w.kept != nil {
		setup.Answer = w.kept
	}
	if setup.WholeFormat = w.extraction != ""; setup.WholeFormat {
		judged = &w.extracted
	}
	check := func(stream *io.Writer, all ...expect.Expectation) *expect.Check {
		added := expect.NewCheck(all)
		if onTerminal {
			added.FromTerminal()
		}
		if *stream == nil {
			*stream = added
		} else {
			*stream = io.MultiWriter(*stream, added)
		}
		return added
	}
	onBoth := func(patterns []expect.Expectation, answer *io.Writer) (checks []*expect.Check) {
		for _, pattern := range patterns {
			stdout, stderr := &w.streams.TapStdout, &w.streams.TapStderr
			if s.call.IsTurn() {
				stdout, stderr = answer, &w.ownErrors
			} else if s.call.HasTranscriptOnStderr() {
				stderr = &w.ownErrors
			}
			checks = append(checks, check(stdout, pattern), check(stderr, pattern))
		}
		return checks
	}
	if wanted := slices.DeleteFunc(slices.Clone(s.settings.Expect), expect.Expectation.Forbids); len(wanted) > 0 {
		w.expected = check(judged, wanted...)
	}
	if s.settings.EscalateTemp {
		w.nonBlank = check(&setup.Answer, expect.NonEmpty())
	}
	w.forbidden = onBoth(slices.DeleteFunc(slices.Clone(s.settings.Expect), func(e expect.Expectation) bool { return !e.Forbids() }), judged)
	w.retryMatch, w.abortMatch = onBoth(s.settings.RetryMatch, &setup.Answer), onBoth(s.settings.AbortMatch, &setup.Answer)

	setup.PromptRetries, setup.MayRepeat = s.settings.PromptRetries, setup.MayRepeat || s.settings.AssumeIdempotent
	if w.part, w.streams.Answer = s.call.Begin(setup), setup.Answer; w.part.Stdout != nil {
		w.streams.Answer = w.part.Stdout
	}
	return w
}

// finish ends the tool's reading, and then the checks that it feeds.
func (w *watch) finish(seen *observation, by criteria) {
	seen.inner = nested.Read(seen.reports, *w.call, seen.ExitCode, seen.Stdout, seen.Stderr)
	seen.failure = classify.Failure{
		Profile: w.call.Tool.Profile, ExitCode: seen.ExitCode, Stdout: seen.inner.Stdout, Stderr: seen.inner.Stderr, Now: seen.ended, Mask: by.mask,
	}
	end := tool.End{Failure: seen.failure, Rules: by.rules, Stopped: seen.Ending != runner.Exited, InDoubt: seen.inDoubt}
	if w.part.Read != nil {
		seen.reading = w.part.Read(end)
	} else {
		seen.reading.Finding = end.Classified()
	}
	if w.part.Close != nil {
		w.part.Close()
	}
	if seen.isTranscript = w.part.Stdout != nil; w.kept != nil {
		w.extract(seen)
	}
	if w.ownErrors != nil {
		_, _ = io.WriteString(w.ownErrors, w.errorsOf(seen))
	}
	seen.forbiddenMatched, seen.retryMatched, seen.abortMatched = anyMatches(w.forbidden), anyMatches(w.retryMatch), anyMatches(w.abortMatch)
	if w.expected != nil {
		seen.unexpected = w.expected.Finding()
	}
	if seen.answerErr != nil {
		seen.unexpected = classify.Finding{}
	}
	if w.nonBlank != nil {
		seen.blank = w.nonBlank.Finding()
	}
}

// cleanUpAfter returns what removes a failed attempt's leftovers, and the locks of a command that retryx killed.
func (w *watch) cleanUpAfter(seen *observation) func() {
	if seen.Ending != runner.TimedOut && seen.Ending != runner.WentIdle {
		return w.part.CleanUp
	}
	return func() {
		if w.part.CleanUp != nil {
			w.part.CleanUp()
		}
		w.call.RemoveLocks(seen.started, seen.ended)
	}
}

// errorsOf returns an agent's final error, or the end of what a script printed on stderr beside its turns.
func (w *watch) errorsOf(seen *observation) string {
	if w.call.IsTurn() {
		return seen.reading.FinalError + "\n" + seen.reading.Finding.Evidence
	}
	return string(seen.failure.Stderr)
}

// anyMatches ends every check.
func anyMatches(checks []*expect.Check) (matches bool) {
	for _, check := range checks {
		matches = !check.Finding().Failed() || matches
	}
	return matches
}
