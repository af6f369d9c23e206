package tool

import (
	"bytes"
	"io"
	"slices"

	"retryx/internal/classify"
	"retryx/internal/plaintext"
)

// Setup is what a tool is told before an attempt.
type Setup struct {
	// Answer, if set, wants the part of stdout that --expect judges.
	Answer        io.Writer
	PromptRetries int
	// WholeFormat asks an agent for the format that hides nothing, unless the command names one.
	WholeFormat bool
	// MayRepeat means that an agent's edits do not stand in the way of a rerun.
	MayRepeat bool
	// OwnPaths lists the files that retryx writes, which are no edits of a turn's.
	OwnPaths func() []string
	// Plain forbids additions to the command line, because the program has refused one.
	Plain bool
	// DryRun means that the command will not run, so nothing may be created or examined for it.
	DryRun bool
}

// Attempt is a tool's part in one attempt. The zero value runs the command as it
// was given and leaves its failure to the classifier.
type Attempt struct {
	// Argv, if set, replaces the command line. See Call.WithArgs.
	Argv []string
	// Env holds NAME=value pairs to add.
	Env []string
	// Stdout, if set, is given all of stdout, and passes the answer on to
	// Setup.Answer. Selectors then never see stdout.
	Stdout io.Writer
	// Read judges the attempt in the classifier's place, whatever its exit code.
	Read func(End) Reading
	// Cancel is the command that stops work which outlives a killed attempt.
	Cancel []string
	// CleanUp removes what the failed attempt left in the way of a retry or a fallback.
	CleanUp func()
	// Close frees what Begin made. It is called right after Read.
	Close func()

	// TreeHazard, if set, returns a Hazard if a turn has changed its work tree. It
	// runs git, so it is left to be asked only of an attempt that may have failed.
	TreeHazard func() string
	// Prompts is how often an agent may be sent the prompt in the attempt, and
	// LongestSeconds the program's own limit on it. Zero means none.
	Prompts        int
	LongestSeconds float64
}

// End is what an attempt left behind.
type End struct {
	classify.Failure
	Rules []classify.UserRule
	// Stopped means that retryx ended the attempt. Only the Reading's Hazard counts then.
	Stopped bool
	// InDoubt means that an earlier attempt may have been applied.
	InDoubt bool
}

// Classified returns the classifier's finding, which is zero for exit 0.
func (e End) Classified() classify.Finding {
	if e.ExitCode == 0 || e.Stopped {
		return classify.Finding{}
	}
	return classify.Classify(e.Failure, e.Rules)
}

// classifyText judges a message as if it were all that a failed attempt had printed.
func (e End) classifyText(message string, exitCode int) classify.Finding {
	e.ExitCode, e.Stdout, e.Stderr = exitCode, nil, []byte(message)
	return classify.Classify(e.Failure, e.Rules)
}

// text returns both streams without their colours.
func (e End) text() string {
	return plaintext.Of(bytes.ReplaceAll(slices.Concat(e.Stdout, []byte("\n"), e.Stderr), []byte("\r"), []byte("\n")))
}

func isTransient(found classify.Finding) bool { return found.Class.Verdict() == classify.Transient }

// Reading is how an attempt really went.
type Reading struct {
	// Finding is zero for a success. It may be a failure despite exit 0.
	Finding classify.Finding
	// FinalError, if set, is the whole text of an agent's error, without its transcript.
	FinalError string
	// Hazard, if set, is a clause that says why a rerun would be blind, whatever the failure.
	Hazard string
	// Allowed, if set, is a clause that says how a turn was free to edit. It is the Hazard unless a work tree shows what it did.
	Allowed string
	// CallerJudges means that the output shows the caller this failure, so exit 0 stands if it lasts.
	CallerJudges bool
	// Answer means that the exit code is a result, which only the output could tell: see Tool.IsAnswer.
	Answer bool
	// AlreadyDone means that the command failed only because the end state is provably the one asked for.
	AlreadyDone bool
	// LostRace means that someone else pushed first, so that Call.Rebase may help.
	LostRace bool
	// Refused, if set, says that the program refused what Begin added. The
	// attempt does not count, and is made again with Setup.Plain.
	Refused string
}
