package engine

import (
	"os"
	"time"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/nested"
	"retryx/internal/policy"
	"retryx/internal/state"
)

// The exit codes that are retryx's own.
const (
	ExitUnusableOutput = 65
	ExitTerminal       = 69
	ExitTryLater       = 75
	ExitTimeout        = 124
	ExitOwnError       = 125
	ExitNotExecutable  = 126
	ExitNotFound       = 127
	exitSignal         = 128
	exitBrokenPipe     = exitSignal + 13
)

// OutcomeKind is the value of "outcome" in --report.
type OutcomeKind string

// The outcomes.
const (
	OutcomeSuccess   OutcomeKind = "success"
	OutcomeFailure   OutcomeKind = "failure"
	OutcomeAdvisory  OutcomeKind = "advisory"
	OutcomeBlocked   OutcomeKind = "blocked"
	OutcomeShed      OutcomeKind = "shed"
	OutcomeDeferred  OutcomeKind = "deferred"
	OutcomeCancelled OutcomeKind = "cancelled"
)

// Attempt is one execution of a command.
type Attempt struct {
	// Number counts from 1 for each command, up to Of, which may be policy.Unlimited.
	Number, Of int
	Fallback   bool
	// ExitCode is the one that retryx would exit with, had it stopped here.
	ExitCode int
	Finding  classify.Finding
	// EvidenceShown means that the command's own last lines on stderr hold the evidence.
	EvidenceShown bool
	Duration      time.Duration
	// Delay is the time waited after it.
	Delay time.Duration
	// Held counts the bytes of stdout that a further attempt drops.
	Held int64
	// Logs are its files under --log-dir.
	Logs []string
	// Kept is the ref that holds its work, if --rollback undid that.
	Kept string
	// Temperature is set under --escalate-temp.
	Temperature string
}

// Outcome is how a run ended.
type Outcome struct {
	Mode   config.Mode
	Kind   OutcomeKind
	Reason policy.Reason
	// Detail completes the Reason, as a clause.
	Detail   string
	ExitCode int
	// Signal is the one that retryx must die of, if any.
	Signal os.Signal

	Command Command
	Tool    policy.Tool
	// Name is the key if it was named, and else the Tool. It holds no argument.
	Name     string
	Key      policy.Key
	Budget   policy.Budget
	Target   policy.TargetName
	Attempts []Attempt
	// Steps are the inner runs that failed or were retried.
	Steps []nested.Step
	// Hazard, if set, says why running the command again would be blind.
	Hazard  string
	Elapsed time.Duration
	// RetryOn is the selector list that was in force at the end.
	RetryOn string
	// Again means that a later run could succeed and would be safe, after ComeBack.
	Again    bool
	ComeBack time.Duration
	// Limited means that a queued command waits for a usage limit to end.
	Limited bool
	// Item is set when the command was deferred.
	Item state.ItemID
}

// LastAttempt returns the final attempt, or a zero one if nothing ran.
func (o *Outcome) LastAttempt() Attempt {
	if len(o.Attempts) == 0 {
		return Attempt{}
	}
	return o.Attempts[len(o.Attempts)-1]
}

// Refused is the outcome of a run that retryx could not begin.
func Refused(message string) Outcome {
	return Outcome{Kind: OutcomeFailure, Reason: policy.OwnError, Detail: message, ExitCode: ExitOwnError}
}

func (a Attempt) asLastFailure() policy.LastFailure {
	return policy.LastFailure{Class: a.Finding.Class, Code: a.Finding.Code, ExitCode: a.ExitCode, Evidence: a.Finding.Evidence}
}
