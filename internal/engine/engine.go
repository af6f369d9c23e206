// Package engine is the attempt loop, which serves run, steps, wait and queue
// drain. It emits events and prints nothing. Start at loop.go.
package engine

import (
	"context"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"time"

	"retryx/internal/config"
	"retryx/internal/history"
	"retryx/internal/nested"
	"retryx/internal/policy"
	"retryx/internal/redact"
	"retryx/internal/runner"
	"retryx/internal/state"
	"retryx/internal/tool/gitrepo"
)

// Runner runs commands on one caller's streams, as a runner.Session does.
type Runner interface {
	Run(ctx context.Context, attempt runner.Attempt) runner.Result
	RunAside(ctx context.Context, attempt runner.Attempt) runner.Result
	EndLeftovers() error
	ReplaceStdout(content io.Reader)
	Flush() (runner.Ending, error)
	SaveInput(w io.Writer, limit int64) (given bool, err error)
}

// Store is shared state that cannot fail, as a state.Resilient is.
type Store interface {
	Update(ctx context.Context, scope state.Scope, change state.Change)
	Troubled(ctx context.Context) bool
	Lost() bool
	Record(ctx context.Context, run history.Run)
}

// Engine holds what a run acts on.
type Engine struct {
	Runner Runner
	Store  Store
	// Enqueue adds an item to the queue.
	Enqueue func(context.Context, state.Item) (state.Item, error)
	// Emit is given each event, with its secrets masked.
	Emit func(Event)
	// Random returns a number in [0, 1).
	Random func() float64
	// Deadline is when the run must end, or zero.
	Deadline time.Time
	Parent   nested.Parent
}

// Job is a command and its settings.
type Job struct {
	Argv []string
	// Path, if set, is the file that Argv[0] stands for.
	Path string
	// FromString means that the command was given as a string, so its steps are on.
	FromString bool
	// Dir is the absolute folder that the command runs in.
	Dir    string
	Config *config.Resolver
	// Queued is the item when a drainer runs it: the run is then one attempt,
	// and the Outcome says when the next is due.
	Queued *state.Item
	// OnTerminal reports whether the command's stdout is a terminal.
	OnTerminal bool
	Shims      Shims
}

// DeadlineOf returns when a run that starts now must end, or the zero time.
func DeadlineOf(s *config.Settings, parent nested.Parent) time.Time {
	now, outer := time.Now(), parent.Deadline
	if !outer.IsZero() && now.After(outer) {
		// What starts after the deadline is a trap's cleaning up, which has until the KILL.
		outer = now.Add(s.KillAfter)
	}
	if own := now.Add(s.Deadline); s.Deadline > 0 && (outer.IsZero() || own.Before(outer)) {
		return own
	}
	return outer
}

func (j Job) redactor() *redact.Redactor {
	return redact.New(os.Environ(), append(j.Config.Commands(), j.Argv)...)
}

func (j Job) key(redactor *redact.Redactor) policy.Key {
	if named := j.Config.Base().Key; named != "" {
		return StoredName(redactor, named)
	}
	return policy.Key(j.fingerprint(j.Argv))
}

func (j Job) fingerprint(argv []string) string {
	return state.Fingerprint(append([]string{j.Dir}, argv...)...)
}

// invocation is one Job under way. None of it changes during the run: what does is in progress.
type invocation struct {
	Engine
	job      Job
	mode     config.Mode
	id       policy.CallerID
	key      policy.Key
	started  time.Time
	redactor *redact.Redactor
	criteria criteria
	files    privateFiles
	// sharedFlags returns the flags that the run hands on to its steps.
	sharedFlags func() []string
	// hold and snapshot are set under --rollback.
	hold     gitrepo.Hold
	snapshot *gitrepo.Snapshot
}

// Run carries a job to its end.
func (e Engine) Run(ctx context.Context, job Job) Outcome {
	inv := e.begin(job)
	defer inv.files.remove()
	primary := inv.locatedIfNeeded(ctx, job.subject(inv.redactor))
	inv.emit(Event{Kind: Started, Command: inv.command(job.Argv), Key: inv.key, Target: primary.target})
	err := inv.takeSnapshot(ctx, primary)
	defer inv.hold.Release()
	if err != nil {
		return inv.endWithoutSnapshot(ctx, primary, err)
	}
	own, last := inv.runWithFallbacks(ctx, primary)
	defer last.last.kept.close()
	if inv.snapshot != nil && last.stop.Reason.Succeeded() {
		// A ref that stays is pruned in time.
		_ = inv.snapshot.Discard(ctx)
	}
	outcome := inv.conclude(ctx, own, last)
	inv.tellParent(&outcome, last)
	inv.end(&outcome)
	inv.Store.Record(ctx, inv.forHistory(&outcome, own.subject))
	return outcome
}

func (e Engine) begin(job Job) *invocation {
	id, redactor := strconv.FormatUint(rand.Uint64(), 36), job.redactor()
	inv := &invocation{
		Engine: e, job: job, mode: job.Config.Mode(), id: policy.CallerID(id), key: job.key(redactor), started: time.Now(),
		redactor: redactor, criteria: job.criteria(redactor), files: privateFiles{id: id},
	}
	inv.sharedFlags = sync.OnceValue(inv.flagsForSteps)
	return inv
}

func (inv *invocation) end(outcome *Outcome) {
	outcome.Elapsed = time.Since(inv.started)
	inv.emit(Event{Kind: Ended, Outcome: outcome})
}

// StoredName returns a key or target as state keeps it. A secret in it is
// masked, and a hash keeps names apart that differ only in their secrets.
func StoredName[Name ~string](redactor *redact.Redactor, name Name) Name {
	if name == "" {
		return ""
	}
	if masked := redactor.Text(string(name)); masked != string(name) {
		return Name(masked + "#" + state.Fingerprint(string(name))[:8])
	}
	return name
}

// outlasts reports whether nothing could run after wait, because of the deadline.
func (inv *invocation) outlasts(wait time.Duration) bool {
	return !inv.Deadline.IsZero() && wait >= time.Until(inv.Deadline)
}

// within shortens a limit, which is zero for none, to the time left.
func (inv *invocation) within(limit time.Duration) time.Duration {
	if inv.Deadline.IsZero() || limit > 0 && !inv.outlasts(limit) {
		return limit
	}
	return max(time.Until(inv.Deadline), time.Nanosecond)
}

// sleep reports whether the wait passed without a cancellation.
func sleep(ctx context.Context, wait time.Duration) bool {
	if wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
