package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/policy"
	"retryx/internal/state"
	"retryx/internal/tool"
)

// Add stores a job for a drainer, ready at once.
func (e Engine) Add(ctx context.Context, job Job) (state.Item, error) {
	progress := policy.NewProgress(job.Config.Base().Priority, 0, policy.LastFailure{}, time.Now().UTC())
	return e.begin(job).enqueue(ctx, job.Config.Flags(), progress)
}

// deferred stores the job for later. If it cannot, the failure stands as it is.
func (inv *invocation) deferred(ctx context.Context, o Outcome, own progress) Outcome {
	s := own.subject.settings
	wait := max(s.Backoff.Wait(1, inv.Random()), own.stop.ComeBack)
	// These files tell of this run, and a drainer must not overwrite them.
	flags := inv.job.Config.Flags().Without(config.Report, config.Events)
	item, err := inv.enqueue(ctx, flags, policy.NewProgress(s.Priority, wait, own.last.asLastFailure(), time.Now().UTC()))
	if err != nil {
		inv.emit(Event{Kind: Warned, Message: "the command is not deferred: " + err.Error()})
		return o
	}
	if len(own.last.steps) > 0 && !own.subject.call.InScript {
		inv.emit(Event{Kind: Warned, Message: "a drain will run the whole command again, not only the step that failed; " +
			"to queue that step alone, put retryx run --defer before it"})
	}
	o.Kind, o.ExitCode, o.Item, o.ComeBack = OutcomeDeferred, ExitTryLater, item.ID, item.UntilReady(time.Now())
	return o
}

func (inv *invocation) enqueue(ctx context.Context, flags config.Layer, progress policy.Progress) (state.Item, error) {
	for _, arg := range append([]string{flags.Value(config.ConfigFile)}, inv.job.Argv...) {
		if strings.Contains(arg, "/dev/fd/") || strings.Contains(arg, "/proc/self/fd/") {
			return state.Item{}, fmt.Errorf("%s will be gone when the queue is drained; use a file", arg)
		}
	}
	if !filepath.IsAbs(inv.job.Dir) {
		return state.Item{}, errors.New("the working directory is gone")
	}
	argv, err := tool.Pinned(ctx, inv.job.Argv, inv.job.Dir)
	if err != nil {
		return state.Item{}, err
	}
	var input bytes.Buffer
	if _, err := inv.Runner.SaveInput(&input, state.LargestInput); err != nil {
		return state.Item{}, err
	}
	// The rest belong to whoever drains, and --state may hold a password.
	flags = flags.Without(config.Defer, config.Priority, config.State, config.Color, config.Quiet, config.Verbose)
	return inv.Enqueue(ctx, state.NewItem(argv, inv.job.Dir, flags.Words(), input.Bytes(), progress))
}

// QueueResult is what the outcome of a drainer's run means for its item. A run
// that was cut short through no fault of the item's does not count.
func (o *Outcome) QueueResult() (result policy.RunResult, counts bool) {
	last := o.LastAttempt()
	result = policy.RunResult{
		Failure: last.asLastFailure(), Again: o.Again, Wait: o.ComeBack, Limited: o.Limited, Ran: len(o.Attempts) > 0 || o.Reason == policy.Requeued,
	}
	switch {
	case o.Reason.Succeeded():
		result.Ran, result.Failure = true, policy.LastFailure{}
	case o.Hazard != "":
		result.Failure.Class = cmp.Or(result.Failure.Class, classify.Local)
		result.Failure.Evidence = strings.TrimPrefix(result.Failure.Evidence+"; "+o.Hazard, "; ")
	case o.Kind == OutcomeCancelled, result.Ran && (o.Reason == policy.OwnError || o.Reason == policy.ReaderGone):
		// The command may have done its work even so, and then must not do it again.
		return result, result.Ran && !last.Finding.Failed()
	case o.Reason == policy.BreakerOpen:
		// While another invocation probes, no one can say how long it will take.
		result.Wait = max(result.Wait, time.Second)
	case len(o.Attempts) == 0:
		result.Failure = policy.LastFailure{Class: classify.Local, ExitCode: o.ExitCode, Evidence: cmp.Or(o.Detail, string(o.Reason))}
	}
	return result, true
}
