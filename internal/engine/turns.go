package engine

import (
	"cmp"
	"context"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/runner"
	"retryx/internal/state"
)

// probeTimeout limits a --probe when there is no --timeout, as others wait on it.
const probeTimeout = 30 * time.Second

// turns decides when one command runs. It owns the schedule with its owed
// turns, the lease on the breaker's probe, and the place among the waiting.
type turns struct {
	inv      *invocation
	schedule policy.Schedule
	// listed is set while the target's record may name this invocation.
	listed *subject
	// release, if set, stops the renewal of a lease.
	release func()
}

func (inv *invocation) newTurns(p progress) *turns {
	return &turns{inv: inv, schedule: policy.Resumed(p.runs)}
}

// await returns when an attempt may run, or with the reason why none will.
func (t *turns) await(ctx context.Context, p progress) progress {
	var waited time.Duration
	for pause := t.pause(0); ; {
		began := time.Now()
		if pause > 0 {
			if p = t.inv.beforeWait(ctx, p); p.stop.Stops() {
				return p.waited(waited)
			}
		}
		awake := sleep(ctx, pause-time.Since(began))
		if waited += min(time.Since(began), pause); !awake {
			p.stop = policy.Stop{Reason: policy.Cancelled}
			return p.waited(waited)
		}
		answer := t.admit(ctx, p)
		if p.stop = answer.stop; answer.stop.Reason == policy.Blocked {
			p.budget = answer.budget
		}
		if answer.stop.Stops() || answer.gate != policy.SkipTurn {
			return p.waited(waited).afterWait(ctx)
		}
		pause = t.pause(answer.untilProbe)
	}
}

// pause returns how long to sleep before asking again.
func (t *turns) pause(untilProbe time.Duration) time.Duration {
	pause := t.schedule.Until(time.Now())
	if t.schedule.Watching() {
		return min(pause, policy.NextLook(untilProbe, t.inv.Random()))
	}
	return pause
}

// admission is the answer of the Budget and the breakers.
type admission struct {
	schedule   policy.Schedule
	gate       policy.Gate
	untilProbe time.Duration
	stop       policy.Stop
	budget     policy.Budget
}

func (t *turns) admit(ctx context.Context, p progress) admission {
	s := p.subject
	answer := t.ask(ctx, p)
	if answer.gate == policy.ProbeTarget && s.settings.Probe != nil {
		if stop := t.probe(ctx, s); stop.Stops() {
			return admission{stop: stop}
		}
		// The probe has closed the breaker or reopened it; either way, ask again.
		if answer = t.ask(ctx, p); answer.gate == policy.ProbeTarget && s.settings.Breaker.Mode == policy.Shed {
			answer.stop = policy.Stop{Reason: policy.BreakerOpen}
		}
	}
	before := t.schedule
	switch t.schedule = answer.schedule; {
	case ctx.Err() != nil:
		answer.stop = policy.Stop{Reason: policy.Cancelled}
	case answer.stop.Stops():
	case answer.gate == policy.SkipTurn && t.schedule.Turn > before.Turn:
		t.inv.emit(Event{Kind: Skipped, Target: s.target, Wait: t.schedule.Until(time.Now())})
	case answer.gate == policy.Pass && before.Watching() && t.schedule.Turn == before.Turn:
		t.inv.emit(Event{Kind: Woken, Target: s.target})
	case answer.gate != policy.Pass && answer.gate != policy.SkipTurn:
		t.holdLease(ctx, s)
	}
	return answer
}

// ask reads no state at all unless --block or a breaker needs it.
func (t *turns) ask(ctx context.Context, p progress) (answer admission) {
	s, random := p.subject, t.inv.Random()
	var scope state.Scope
	// A fallback is part of the invocation that made the key terminal.
	if s.settings.Block && p.budget.Decision != policy.Terminal {
		scope.Key, scope.MustWrite = t.inv.key, true
	}
	if s.settings.Breaker.Mode != policy.Off {
		scope.Target = s.target
	}
	decide := func(records *state.Records, now time.Time) {
		answer = t.decide(records, s, random, now)
	}
	if scope == (state.Scope{}) {
		decide(&state.Records{}, time.Now())
		return answer
	}
	if t.inv.Store.Update(ctx, scope, decide); answer.gate != policy.Pass && answer.gate != policy.Refuse {
		t.listed = &s
	}
	if s.settings.Block && t.inv.Store.Lost() {
		answer.stop = policy.Stop{Reason: policy.OwnError, Detail: "--block cannot be enforced without the state, so the command is not run"}
	}
	return answer
}

func (t *turns) decide(records *state.Records, s subject, random float64, now time.Time) (answer admission) {
	if records.Budget.Decision == policy.Terminal {
		records.Budget.Held = true
		return admission{gate: policy.Refuse, stop: policy.Stop{Reason: policy.Blocked}, budget: records.Budget}
	}
	call := t.inv.callOf(s)
	answer.schedule, records.Target, answer.gate = t.schedule.Ask(records.Target, call, t.inv.limits(s.settings), random, now)
	if answer.untilProbe = records.Target.UntilProbe(call, now); answer.gate == policy.Refuse {
		answer.stop = policy.Stop{Reason: policy.BreakerOpen, ComeBack: answer.untilProbe}
	}
	return answer
}

// probe runs --probe while holding the lease, and records what it found.
func (t *turns) probe(ctx context.Context, s subject) policy.Stop {
	t.inv.emit(Event{Kind: Probing, Target: s.target, Command: t.inv.command(s.settings.Probe)})
	t.holdLease(ctx, s)
	probe := t.inv.runCheck(ctx, s, "--probe", steps{mode: stepsOff}, runner.Attempt{Argv: s.settings.Probe, Timeout: t.inv.within(cmp.Or(s.settings.Timeout, probeTimeout))})
	t.endLease()
	switch {
	case probe.stop.Reason == policy.Cancelled:
		return probe.stop
	case probe.startErr != nil:
		return policy.Stop{Reason: policy.OwnError, Detail: "cannot run --probe: " + probe.startErr.Error()}
	}
	t.inv.updateTarget(ctx, s, func(target policy.Target, call policy.Call, now time.Time) policy.Target {
		if !probe.Finding.Failed() {
			return target.Reachable(now).Without(call)
		}
		// It is not the request of anyone who waits.
		call.Request = ""
		return target.Failed(call, policy.CallFailure{Class: classify.Unknown, Started: probe.started, Unreachable: probe.Finding.Unreachable()}, now)
	})
	return policy.Stop{}
}

// holdLease renews the lease until endLease. In share mode it gives up in the
// end, so that one hung probe cannot hold back a whole herd.
func (t *turns) holdLease(ctx context.Context, s subject) {
	t.endLease()
	rules, began := s.settings.Breaker, time.Now()
	held, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for (rules.Mode == policy.Shed || time.Since(began) < max(rules.OpenFor, probeTimeout)) && sleep(held, policy.LeaseRenewal) {
			t.inv.updateTarget(ctx, s, policy.Target.Renewed)
		}
	}()
	t.release = func() {
		cancel()
		<-done
	}
}

func (t *turns) endLease() {
	if t.release != nil {
		t.release()
		t.release = nil
	}
}

// leave frees the lease and the place among the waiting, even when cancelled.
func (t *turns) leave(ctx context.Context) {
	if t.endLease(); t.listed == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	t.inv.updateTarget(ctx, *t.listed, func(target policy.Target, call policy.Call, _ time.Time) policy.Target { return target.Without(call) })
	t.listed = nil
}

// callOf returns the subject as its target sees it.
func (inv *invocation) callOf(s subject) policy.Call {
	call := policy.Call{ID: inv.id, Rules: s.settings.Breaker}
	if s.target != "" {
		call.Model = StoredName(inv.redactor, s.call.Model())
		call.Tool, call.Request = s.label(), policy.Request(inv.job.fingerprint(s.call.Argv))
	}
	return call
}

func (inv *invocation) updateTarget(ctx context.Context, s subject, change func(policy.Target, policy.Call, time.Time) policy.Target) {
	inv.Store.Update(ctx, state.Scope{Target: s.target}, func(records *state.Records, now time.Time) {
		records.Target = change(records.Target, inv.callOf(s), now)
	})
}
