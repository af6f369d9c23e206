package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/expect"
	"retryx/internal/plaintext"
	"retryx/internal/policy"
	"retryx/internal/runner"
	"retryx/internal/runner/fd"
)

// answerFile keeps an attempt's answer, for --extract and for validators.
type answerFile struct {
	file        *os.File
	size, limit int64
	err         error
}

// newAnswerFile returns nil unless the settings need the whole answer.
func newAnswerFile(s *config.Settings) *answerFile {
	if s.Extract == "" && !slices.ContainsFunc(s.Expect, expect.Expectation.IsValidator) {
		return nil
	}
	file, err := fd.TempFile()
	return &answerFile{file: file, limit: s.SpoolLimit, err: err}
}

// Write never fails, so that the command runs to its end.
func (a *answerFile) Write(p []byte) (int, error) {
	if a.size += int64(len(p)); a.err == nil && a.size > a.limit {
		a.err = fmt.Errorf("it is longer than --spool-limit, %d bytes", a.limit)
	}
	if a.err == nil {
		_, a.err = a.file.Write(p)
	}
	return len(p), nil
}

func (a *answerFile) close() {
	if a != nil && a.file != nil {
		a.file.Close()
	}
}

// extract picks the answer, and gives it to the checks that waited for it.
func (w *watch) extract(seen *observation) {
	if seen.answerErr = w.kept.err; seen.answerErr != nil {
		return
	}
	seen.answer, seen.answerErr = w.extraction.From(io.NewSectionReader(w.kept.file, 0, w.kept.size), w.part.Stdout != nil)
	if seen.answerErr == nil && w.extracted != nil {
		_, seen.answerErr = io.Copy(w.extracted, seen.answer.Reader())
	}
}

// judgeWithValidators judges an attempt, and has the validators see an answer
// that is good so far. Under --extract a good answer becomes the output.
func (inv *invocation) judgeWithValidators(ctx context.Context, s subject, seen *observation, attempt Attempt) *judgement {
	j := judge(s, seen, inv.criteria, attempt)
	if seen.answerErr != nil && !j.Finding.Failed() {
		seen.Ending, seen.Err = runner.Broken, fmt.Errorf("cannot keep the answer: %w", seen.answerErr)
		return judge(s, seen, inv.criteria, attempt)
	}
	for _, e := range s.settings.Expect {
		if e.IsValidator() && !j.Finding.Failed() && !j.stop.Stops() && !j.alreadyDone {
			inv.validate(ctx, s, e.Command(), seen)
			j = judge(s, seen, inv.criteria, attempt)
		}
	}
	if s.settings.Extract != "" && seen.answerErr == nil && (!j.Finding.Failed() || j.isAnswer) {
		inv.Runner.ReplaceStdout(seen.answer.Reader())
	}
	return j
}

// validate runs a validator, and adds what it found to seen.
func (inv *invocation) validate(ctx context.Context, s subject, argv []string, seen *observation) {
	result := inv.runAside(ctx, s, "the validator", steps{mode: stepsOn}, runner.Attempt{
		Argv: argv, Stdin: seen.answer.Reader(), Silent: true, Timeout: inv.withGrace(s.settings, s.settings.Timeout),
	})
	words := slices.Concat(result.failure.Stdout, []byte("\n"), result.failure.Stderr)
	complaint := cmp.Or(complaintIn(result.failure, words), result.why)
	switch {
	case !result.Finding.Failed():
	case result.stop.Reason == policy.Cancelled:
		seen.Ending, seen.Signal = runner.Interrupted, result.signal
	case result.cannotStart:
		// No other answer would fare better.
		seen.Ending, seen.Err = runner.Broken, fmt.Errorf("cannot run --expect run: %s", complaint)
	default:
		seen.unexpected = classify.Finding{Class: classify.MalformedOutput, Code: classify.CodeOutputInvalid, Evidence: complaint}
		seen.complaint = words
	}
}

// complaintIn makes one line of a validator's words. A list of faults has the
// ones that matter first, and a traceback last.
func complaintIn(f classify.Failure, words []byte) string {
	const fromEachEnd = 4
	lines := slices.DeleteFunc(strings.Split(f.Mask.Apply(plaintext.Of(words)), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) > 2*fromEachEnd {
		lines = slices.Replace(lines, fromEachEnd, len(lines)-fromEachEnd, "...")
	}
	for i, line := range lines {
		lines[i] = f.Excerpt(line)
	}
	return strings.Join(lines, "; ")
}
