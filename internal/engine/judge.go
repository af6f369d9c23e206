package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/nested"
	"retryx/internal/policy"
	"retryx/internal/redact"
	"retryx/internal/runner"
)

// criteria are what judging needs beside the attempt.
type criteria struct {
	mode  config.Mode
	rules []classify.UserRule
	mask  classify.Mask
}

func (j Job) criteria(redactor *redact.Redactor) criteria {
	return criteria{j.Config.Mode(), j.Config.Rules(), redactor.Output}
}

// judgement is an attempt with all that decides whether it is run again.
type judgement struct {
	Attempt
	started time.Time
	// failure is what selectors look at.
	failure classify.Failure
	// stop is set for an end that is no failure of the command's, and signal for a cancellation.
	stop   policy.Stop
	signal os.Signal
	// racing means that this attempt or an earlier one lost a race under --rebase.
	racing bool
	// final, if set, rules out a retry of this failure.
	final policy.Stop
	// toolExit is the exit code as the command gave it.
	toolExit int

	cannotStart, meantForShell      bool
	isAnswer, alreadyDone, lostRace bool
	callerJudges, isBlank           bool
	retryMatched, abortMatched      bool
	// failedStep is the inner run whose failure this is, if any.
	failedStep policy.Tool
	// signedOut means that an agent has no login, which another may have.
	signedOut bool
	// hazard says why a rerun would be blind, noRerun why it would be impossible,
	// and retried which inner run has had the retries already.
	hazard, noRerun, retried string
	// applied says what once-only work a successful attempt did.
	applied string

	// refused says that the program refused what retryx added to its command line, and plain that it did so before.
	refused string
	plain   bool
	cleanUp func()
	// kept holds the answer, and log the end of a failed attempt's output.
	kept  *answerFile
	log   lastLog
	steps []nested.Step
	lines []nested.Line
}

// judge is a pure function of what was observed.
func judge(s subject, seen *observation, by criteria, attempt Attempt) *judgement {
	attempt.Duration, attempt.Held, attempt.Logs = seen.ended.Sub(seen.started), seen.Held, seen.Logs
	j := &judgement{
		Attempt: attempt, started: seen.started, failure: seen.failure, toolExit: seen.ExitCode, signal: seen.Signal,
		noRerun: seen.NoRerun, isBlank: seen.blank.Failed(), retryMatched: seen.retryMatched, abortMatched: seen.abortMatched,
		refused: seen.reading.Refused, steps: stepsOf(seen.reports),
	}
	if seen.Ending == runner.Exited {
		j.readOutput(s, seen, by)
	} else {
		j.Finding, j.ExitCode, j.stop = byEnding(s.settings, seen, by.mask)
		j.toolExit = j.ExitCode
	}
	j.signedOut = j.Finding.Class == classify.Auth && (s.call.IsAgent() || seen.inner.Cause.IsAgent)
	j.cannotStart = j.ExitCode == ExitNotFound || j.ExitCode == ExitNotExecutable
	j.meantForShell = j.cannotStart && len(s.call.Argv) > 0 && command.MeantForShell(s.call.Argv[0])
	if !s.settings.AssumeIdempotent {
		j.hazard, j.applied = hazards(s, j, seen, by.mode)
	}
	if j.failure.ExitCode = j.ExitCode; seen.isTranscript {
		// Selectors must not see the prompt or the answer.
		j.failure.Stdout = []byte(j.Finding.Evidence)
	}
	j.EvidenceShown = j.Finding.Failed() && endsWith(seen.failure, j.Finding.Evidence)
	return j
}

// readOutput judges a command that came to its own end.
func (j *judgement) readOutput(s subject, seen *observation, by criteria) {
	j.Finding, j.ExitCode = seen.reading.Finding, seen.ExitCode
	// With --expect, the caller has left the judging to retryx.
	j.callerJudges = seen.reading.CallerJudges && !seen.unexpected.Failed() && !seen.forbiddenMatched
	// A step has been rebased in place.
	j.lostRace = seen.reading.LostRace && !seen.inner.Cause.Finding.Failed()
	switch cause := seen.inner.Cause; {
	case seen.reading.AlreadyDone:
		j.Finding, j.ExitCode, j.alreadyDone = classify.Finding{}, 0, true
	case cause.Finding.Failed():
		j.Finding, j.failedStep = cause.Finding, cause.Tool
		// Someone who gives the outer of two runs its own -n gets both.
		if cause.Retried && (cause.IsStep || s.settings.Origin(config.MaxRetries) != config.FlagOrigin) {
			j.retried = string(cause.Tool) + " has been retried in place"
		}
	case (seen.reading.Answer || s.call.IsAnswer(seen.ExitCode)) && by.mode != config.Wait:
		j.Finding, j.isAnswer = classify.Finding{Class: classify.Rejected, Code: classify.CodeAnswer, Evidence: fmt.Sprint("exit status ", seen.ExitCode)}, true
	case j.Finding.Class == classify.Unknown && j.Held > 0 && !seen.isTranscript && !endsWith(seen.failure, j.Finding.Evidence) && j.ExitCode != 0:
		// A line of held stdout that explains nothing is the caller's data, not for the log.
		j.Finding.Evidence = classify.Classify(classify.Failure{ExitCode: j.ExitCode, Stderr: seen.failure.Stderr, Mask: by.mask}, nil).Evidence
	case !j.Finding.Failed() && seen.forbiddenMatched:
		j.Finding = forbiddenOutput(seen, by.rules)
	case !j.Finding.Failed():
		j.Finding = cmp.Or(seen.answer.Missing, seen.blank, seen.unexpected)
		j.Finding.Evidence = by.mask.Apply(j.Finding.Evidence)
	}
	if j.Finding.Failed() && j.ExitCode == 0 {
		j.ExitCode = ExitUnusableOutput
	}
}

// forbiddenOutput judges an exit 0 whose output matches --expect not:. An agent's answer names no cause.
func forbiddenOutput(seen *observation, rules []classify.UserRule) classify.Finding {
	f := seen.failure
	f.ExitCode, f.Profile = 1, classify.Profile{}
	if found := classify.Classify(f, rules); found.Class != classify.Unknown && !seen.isTranscript {
		return found
	}
	return classify.Finding{Class: classify.MalformedOutput, Code: classify.CodeOutputForbidden, Evidence: "the output matches --expect not:"}
}

// byEnding judges by retryx's own record, since a command may exit 0 when it is signalled.
func byEnding(s *config.Settings, seen *observation, mask classify.Mask) (found classify.Finding, exitCode int, stop policy.Stop) {
	finding := func(class classify.Class, code classify.Code, evidence string) classify.Finding {
		return classify.Finding{Class: class, Code: code, Evidence: mask.Apply(evidence)}
	}
	switch seen.Ending {
	case runner.TimedOut:
		evidence := fmt.Sprintf("still running after --timeout %v", s.Timeout)
		if seen.pastDeadline && s.Deadline > 0 {
			evidence = fmt.Sprintf("still running at --deadline %v", s.Deadline)
		} else if seen.pastDeadline {
			evidence = "still running at the enclosing run's --deadline"
		}
		return finding(classify.Timeout, classify.CodeTimeout, evidence), ExitTimeout, stop
	case runner.WentIdle:
		return finding(classify.Timeout, classify.CodeTimeout, fmt.Sprintf("no output for --idle-timeout %v", s.IdleTimeout)), ExitTimeout, stop
	case runner.NotFound:
		return finding(classify.NotFound, classify.CodeNotFound, seen.Err.Error()), ExitNotFound, stop
	case runner.NotExecutable:
		return finding(classify.Local, classify.CodeNotExecutable, seen.Err.Error()), ExitNotExecutable, stop
	case runner.Interrupted:
		return finding(classify.Cancelled, classify.CodeCancelled, "retryx was cancelled"), seen.ExitCode, policy.Stop{Reason: policy.Cancelled}
	case runner.Broken:
		return finding(classify.Local, "", seen.Err.Error()), ExitOwnError, policy.Stop{Reason: policy.OwnError, Detail: seen.Err.Error()}
	default:
		if seen.ExitCode != 0 {
			found = finding(classify.Cancelled, classify.CodeCancelled, "the reader closed the output")
		}
		return found, seen.ExitCode, policy.Stop{Reason: policy.ReaderGone}
	}
}

// endsWith reports whether evidence is one of the last lines of stderr.
func endsWith(f classify.Failure, evidence string) bool {
	const closing = 12
	lines := bytes.Split(f.Stderr, []byte("\n"))
	return slices.ContainsFunc(lines[max(0, len(lines)-closing):], func(line []byte) bool { return f.Excerpt(string(line)) == evidence })
}
