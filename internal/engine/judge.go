package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

// judgement is an attempt with all that decides whether it is run again.
type judgement struct {
	Attempt
	sighting
	started time.Time
	// failure is what selectors look at.
	failure     classify.Failure
	cannotStart bool
	// hazard says why a rerun would be blind, and noRerun why it would be impossible.
	hazard, noRerun string
	flagRejected    bool
}

func (c *course) judge(attempt Attempt, result runner.Result, w *watch) judgement {
	j := judgement{Attempt: attempt, noRerun: result.NoRerun, failure: classify.Failure{
		Profile: c.program.Tool.Profile, Mask: c.redactor.Text, ExitCode: result.ExitCode, Stdout: result.Stdout, Stderr: result.Stderr, Now: time.Now(),
	}}
	j.ExitCode = result.ExitCode
	if result.Ending == runner.Exited {
		c.readOutput(&j)
	} else {
		c.readEnding(&j, result)
		if c.part.Read != nil && !j.cannotStart {
			j.hazard = c.part.Read(tool.End{Stopped: true}).Hazard
		}
	}
	if j.sighting = w.finish(); result.Ending == runner.Exited && !j.Finding.Failed() {
		j.Finding = cmp.Or(j.blank, j.unexpected)
	}
	if !j.Finding.Failed() {
		return j
	}
	if j.ExitCode == 0 && result.Ending == runner.Exited {
		j.ExitCode = ExitUnusableOutput
	}
	j.failure.ExitCode = j.ExitCode
	if c.part.Read != nil {
		// Selectors must not see the prompt or the answer.
		j.failure.Stdout = []byte(j.Finding.Evidence)
	}
	j.cannotStart = j.ExitCode == ExitNotFound || j.ExitCode == ExitNotExecutable
	if c.settings.AssumeIdempotent {
		j.hazard = ""
	}
	j.Finding.Evidence = c.redactor.Text(j.Finding.Evidence)
	return j
}

// readOutput judges a command that came to its own end.
func (c *course) readOutput(j *judgement) {
	rules := c.job.Config.Rules()
	switch {
	case c.part.Read != nil:
		outcome := c.part.Read(tool.End{Failure: j.failure, Rules: rules})
		j.Finding, j.hazard, j.flagRejected = outcome.Finding, outcome.Hazard, outcome.Refused != ""
	case j.ExitCode != 0:
		j.Finding = classify.Classify(j.failure, rules)
		if j.Finding.Class == classify.Unknown && j.Held > 0 && !bytes.Contains(j.failure.Stderr, []byte(j.Finding.Evidence)) {
			// A line of held stdout that explains nothing is the caller's data, not for the log.
			j.Finding.Evidence = classify.Classify(classify.Failure{ExitCode: j.ExitCode, Stderr: j.failure.Stderr}, nil).Evidence
		}
	}
}

// readEnding judges by retryx's own record, since a command may exit 0 when it is signalled.
func (c *course) readEnding(j *judgement, result runner.Result) {
	found := func(class classify.Class, code classify.Code, exitCode int, evidence string) {
		j.Finding, j.ExitCode = classify.Finding{Class: class, Code: code, Evidence: evidence}, exitCode
	}
	switch result.Ending {
	case runner.TimedOut:
		evidence := fmt.Sprintf("still running after --timeout %v", c.settings.Timeout)
		if c.outlasts(0) {
			evidence = fmt.Sprintf("still running at --deadline %v", c.settings.Deadline)
		}
		found(classify.Timeout, classify.CodeTimeout, ExitTimeout, evidence)
	case runner.WentIdle:
		found(classify.Timeout, classify.CodeTimeout, ExitTimeout, fmt.Sprintf("no output for --idle-timeout %v", c.settings.IdleTimeout))
	case runner.NotFound:
		found(classify.NotFound, classify.CodeNotFound, ExitNotFound, result.Err.Error())
		j.cannotStart = true
	case runner.NotExecutable:
		found(classify.Local, classify.CodeNotExecutable, ExitNotExecutable, result.Err.Error())
		j.cannotStart = true
	case runner.Interrupted:
		found(classify.Cancelled, classify.CodeCancelled, result.ExitCode, "retryx was cancelled")
	case runner.Broken:
		found(classify.Local, "", ExitOwnError, result.Err.Error())
	case runner.ReaderGone:
		if result.ExitCode != 0 {
			found(classify.Cancelled, classify.CodeCancelled, result.ExitCode, "the reader closed the output")
		}
	case runner.Exited:
	}
}

// refusal returns why the selectors allow no retry, or nothing if they do.
func (c *course) refusal() Reason {
	j := c.judged
	// Blank output is retried at a higher temperature, unless the cause is known to last.
	warmer := j.blank.Failed() && j.Finding.Class.Verdict() != classify.Permanent
	switch {
	case j.cannotStart:
		return CannotStart
	case j.abortMatched || c.settings.AbortOn.Match(j.Finding, j.failure):
		return Aborted
	case j.retryMatched || warmer || c.settings.RetryOn.Match(j.Finding, j.failure):
		return ""
	default:
		return NotSelected
	}
}

// objection returns why this failure is not retried, however many retries are left.
func (c *course) objection() stop {
	switch j, refusal := c.judged, c.refusal(); {
	case refusal == CannotStart && command.MeantForShell(c.argv[0]):
		return stop{reason: refusal, detail: "a shell's syntax needs -c, as in: retryx run -c 'cd app && make'"}
	case refusal != "":
		return stop{reason: refusal, comeBack: j.Finding.RetryAfter}
	case j.hazard != "":
		return stop{reason: RerunUnsafe, detail: j.hazard}
	case j.noRerun != "":
		return stop{reason: StreamsSpent, detail: j.noRerun}
	case j.Finding.RetryAfter > c.settings.MaxRetryAfter && c.job.Queued == nil:
		return stop{reason: WaitTooLong, comeBack: j.Finding.RetryAfter}
	case j.Finding.Class == classify.MalformedOutput && c.malformed > c.settings.MalformedRetries && c.malformed <= c.settings.MaxRetries:
		return stop{reason: MalformedSpent}
	default:
		return stop{}
	}
}
