package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/runner"
)

// conclude makes the Outcome, defers the job if that is wanted, delivers the
// held output, and runs --on-failure.
func (inv *invocation) conclude(ctx context.Context, own, last progress) Outcome {
	settings := own.subject.settings
	defers := settings.Defer && own.outOfReach() && ctx.Err() == nil
	if inv.worthRepeating(own.stop.Reason) && last.leftUndone() && (defers || inv.mode == config.Queued) {
		// A later run must start clean too.
		last = inv.rolledBack(ctx, last.cleanedUp())
	}
	inv.noteStart(ctx, last)
	o := inv.outcomeOf(last)
	if o.Again = inv.worthRepeating(own.stop.Reason) && last.leftUndone(); o.Again {
		o.ComeBack, o.Limited = own.stop.ComeBack, own.stop.Reason == policy.UsageLimited
	}
	if o.Again && defers {
		o = inv.deferred(ctx, o, own)
	}
	requeued := o.Again && inv.mode == config.Queued
	comesBack := requeued || o.Kind == OutcomeDeferred
	if o.Reason == policy.AlreadyDone || requeued {
		// What the failed attempt printed is not what a clean run would have.
		inv.Runner.ReplaceStdout(strings.NewReader(""))
	}
	inv.emit(Event{Kind: Concluding})
	o = inv.flushed(o)
	gaveUp := o.Kind == OutcomeFailure || o.Kind == OutcomeAdvisory || o.Kind == OutcomeShed
	if gaveUp && !comesBack && settings.OnFailure != nil && o.LastAttempt().Finding.Failed() && o.Reason != policy.ReaderGone && ctx.Err() == nil {
		o.Elapsed = time.Since(inv.started)
		inv.emit(Event{Kind: GivingUp, Outcome: &o})
		inv.runFailureHook(ctx, own, last)
	}
	return o.cancelledBy(ctx)
}

// outcomeOf describes the end of the command that ran last.
func (inv *invocation) outcomeOf(p progress) Outcome {
	o := Outcome{
		Mode: inv.mode, Reason: p.stop.Reason, Detail: p.stop.Detail, ComeBack: p.stop.ComeBack, Signal: p.signal,
		Command: inv.command(inv.job.Argv), Key: inv.key, Budget: p.budget, Target: p.subject.target,
		Attempts: p.attempts, Steps: p.steps, RetryOn: p.subject.settings.RetryOn.String(), Hazard: p.hazard,
	}
	// A program that has run has a file's name, which is no secret.
	if o.Tool = p.subject.call.Label(); !o.Reason.Succeeded() {
		o.Tool = p.subject.label()
	}
	if o.Name = string(o.Tool); p.subject.settings.Key != "" {
		o.Name = string(inv.key)
	}
	if earlier := p.inDoubt; earlier != nil && earlier.Number < p.runs && p.last.Finding.AlreadyThere() && !o.Reason.Succeeded() {
		o.Detail = fmt.Sprintf("attempt %d failed with %s (%s), but may have taken effect", earlier.Number, earlier.Finding.Class, earlier.Finding.Code)
	}
	if o.Detail != "" {
		o.Detail = inv.redactor.Text(o.Detail)
	}
	o.Kind, o.ExitCode = exitOf(p, inv.mode)
	return o
}

// exitOf returns the kind of outcome and the exit code that an end calls for.
func exitOf(p progress, mode config.Mode) (OutcomeKind, int) {
	switch p.stop.Reason {
	case policy.Success, policy.AlreadyDone:
		return OutcomeSuccess, 0
	case policy.Answered:
		return OutcomeSuccess, p.last.toolExit
	case policy.ReaderGone:
		// A command that exits 0 wrote its last bytes to retryx, and never learnt that they were lost.
		return OutcomeFailure, cmp.Or(p.last.ExitCode, exitBrokenPipe)
	case policy.Blocked:
		return OutcomeBlocked, ExitTerminal
	case policy.BreakerOpen:
		return OutcomeShed, ExitTryLater
	case policy.OwnError, policy.Cancelled:
		return OutcomeFailure, ExitOwnError
	default:
	}
	if p.budget.Decision == policy.AdvisoryProceed {
		return OutcomeAdvisory, 0
	}
	return OutcomeFailure, failureExit(p, mode)
}

func failureExit(p progress, mode config.Mode) int {
	j, verdictExit := p.last, p.subject.settings.VerdictExit
	unsafe := p.hazard != "" && j.Finding.Class.Verdict() != classify.Permanent
	switch {
	case verdictExit && (p.budget.Decision == policy.Terminal || p.stop.Reason == policy.RerunUnsafe || unsafe):
		return ExitTerminal
	case verdictExit:
		return ExitTryLater
	case mode == config.Wait && p.stop.Reason.Exhausted():
		return ExitTimeout
	case j.Number > 0 && (mode == config.Step || j.callerJudges && mode != config.Wait):
		return j.toolExit
	case j.isBlank && p.failure.ExitCode == ExitUnusableOutput:
		// Of attempts that were all blank, one that also failed says more.
		return cmp.Or(p.ownExit, ExitUnusableOutput)
	default:
		return cmp.Or(p.failure.ExitCode, 1)
	}
}

// worthRepeating reports whether a later run could succeed where this one stopped.
func (inv *invocation) worthRepeating(reason policy.Reason) bool {
	return reason == policy.BreakerOpen || reason == policy.Requeued || reason == policy.UsageLimited || reason.Exhausted() && inv.mode != config.Queued
}

// flushed delivers the held output. If it does not arrive, the run is no success.
func (inv *invocation) flushed(o Outcome) Outcome {
	switch ending, err := inv.Runner.Flush(); {
	case ending == runner.Broken && o.Kind != OutcomeDeferred:
		o.Kind, o.Reason, o.Detail, o.ExitCode = OutcomeFailure, policy.OwnError, inv.redactor.Text(err.Error()), ExitOwnError
	case ending == runner.Broken:
		inv.emit(Event{Kind: Warned, Message: err.Error()})
	case ending == runner.TimedOut && o.Kind == OutcomeSuccess:
		o.Kind, o.Reason, o.Detail, o.ExitCode = OutcomeFailure, policy.OwnError, err.Error(), ExitTimeout
	case ending == runner.ReaderGone && o.Kind == OutcomeSuccess:
		// Unwrapped, the command would have died of SIGPIPE.
		o.Kind, o.Reason, o.ExitCode = OutcomeFailure, policy.ReaderGone, exitBrokenPipe
	}
	return o
}

// cancelledBy makes a signal the outcome, whenever it came.
func (o Outcome) cancelledBy(ctx context.Context) Outcome {
	if interrupt, ok := errors.AsType[runner.Interrupt](context.Cause(ctx)); ok {
		o.Signal = interrupt.Signal
	}
	if o.Signal == nil && o.Reason != policy.Cancelled {
		return o
	}
	number, ok := o.Signal.(syscall.Signal)
	if !ok {
		number = syscall.SIGTERM
	}
	o.Kind, o.ExitCode = OutcomeCancelled, exitSignal+int(number)
	return o
}
