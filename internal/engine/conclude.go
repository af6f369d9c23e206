package engine

import (
	"cmp"
	"context"
	"errors"
	"syscall"

	"retryx/internal/policy"
	"retryx/internal/runner"
)

// conclude turns the last course's end into the Outcome, defers the job if that
// is wanted, and delivers the held output.
func (inv *invocation) conclude(ctx context.Context, primary, last *course) {
	o := &inv.outcome
	o.Reason, o.Detail, o.ComeBack = last.end.reason, last.end.detail, last.end.comeBack
	o.Target, o.RetryOn = last.target, last.settings.RetryOn.String()
	o.Kind, o.ExitCode = last.verdict()
	if n := len(o.Attempts); n > 0 && last.judged.Number > 0 {
		o.Attempts[n-1].Of = last.judged.Of
	}
	if o.Again = primary.worthRepeating() && last.safeToFollow(); o.Again {
		o.ComeBack = primary.end.comeBack
	}
	if o.Again && primary.settings.Defer && primary.outOfReach() && ctx.Err() == nil {
		primary.deferJob(ctx)
	}
	inv.flush()
	gaveUp := o.Kind == OutcomeFailure || o.Kind == OutcomeAdvisory || o.Kind == OutcomeShed
	comesBack := o.Again && inv.job.Queued != nil
	if gaveUp && !comesBack && o.LastAttempt().Finding.Failed() && o.Reason != ReaderGone && ctx.Err() == nil {
		primary.runFailureHook(ctx)
	}
	inv.noteCancellation(ctx)
	if o.Detail != "" {
		o.Detail = inv.redactor.Text(o.Detail)
	}
}

// verdict returns the outcome and exit code that the course's end calls for.
func (c *course) verdict() (OutcomeKind, int) {
	decision := c.outcome.Budget.Decision
	switch c.end.reason {
	case Succeeded:
		return OutcomeSuccess, 0
	case ReaderGone:
		// A command that exits 0 wrote its last bytes to retryx, and never learnt that they were lost.
		return OutcomeFailure, cmp.Or(c.judged.ExitCode, exitBrokenPipe)
	case Blocked:
		c.outcome.Budget = c.end.budget
		return OutcomeBlocked, ExitTerminal
	case BreakerOpen:
		return OutcomeShed, ExitTryLater
	case OwnError, Cancelled:
		return OutcomeFailure, ExitOwnError
	default:
	}
	switch {
	case decision == policy.AdvisoryProceed:
		return OutcomeAdvisory, 0
	case c.settings.VerdictExit && decision == policy.Terminal:
		return OutcomeFailure, ExitTerminal
	case c.settings.VerdictExit:
		return OutcomeFailure, ExitTryLater
	case c.judged.blank.Failed() && c.last.ExitCode == ExitUnusableOutput:
		// Of attempts that were all blank, one that also failed says more.
		return OutcomeFailure, cmp.Or(c.ownExit, ExitUnusableOutput)
	default:
		return OutcomeFailure, cmp.Or(c.last.ExitCode, 1)
	}
}

// worthRepeating reports whether the course ran out of time or turns, not out of hope.
func (c *course) worthRepeating() bool {
	switch c.end.reason {
	case BreakerOpen, Requeued:
		return true
	case RetriesSpent, MalformedSpent, BudgetSpent, WaitTooLong, PastDeadline:
		return c.job.Queued == nil
	default:
		return false
	}
}

// flush delivers the held output. If it does not arrive, the run is no success.
func (inv *invocation) flush() {
	o := &inv.outcome
	switch ending, err := inv.Runner.Flush(); {
	case ending == runner.Broken && o.Kind != OutcomeDeferred:
		o.Kind, o.Reason, o.Detail, o.ExitCode = OutcomeFailure, OwnError, err.Error(), ExitOwnError
	case ending == runner.Broken:
		inv.emit(Event{Kind: Warned, Message: err.Error()})
	case ending == runner.TimedOut && o.Kind == OutcomeSuccess:
		o.Kind, o.Reason, o.Detail, o.ExitCode = OutcomeFailure, OwnError, err.Error(), ExitTimeout
	case ending == runner.ReaderGone && o.Kind == OutcomeSuccess:
		// Unwrapped, the command would have died of SIGPIPE.
		o.Kind, o.Reason, o.ExitCode = OutcomeFailure, ReaderGone, exitBrokenPipe
	}
}

// noteCancellation makes a signal the outcome, whenever it came.
func (inv *invocation) noteCancellation(ctx context.Context) {
	o := &inv.outcome
	if interrupt, ok := errors.AsType[runner.Interrupt](context.Cause(ctx)); ok {
		o.Signal = interrupt.Signal
	}
	if o.Signal == nil && o.Reason != Cancelled {
		return
	}
	number, ok := o.Signal.(syscall.Signal)
	if !ok {
		number = syscall.SIGTERM
	}
	o.Kind, o.ExitCode = OutcomeCancelled, exitSignal+int(number)
}
