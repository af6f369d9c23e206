package main

import (
	"context"
	"fmt"
	"time"

	"retryx/internal/classify"
	"retryx/internal/location"
	"retryx/internal/policy"
	"retryx/internal/state"
)

// fillState records one failure under each of count hashed keys, on count/20 targets.
func fillState(where string, count int) error {
	location, err := location.Parse(where)
	if err != nil {
		return err
	}
	store := state.Open(location, nil)
	defer store.Close()
	for i := range count {
		scope := state.Scope{Key: policy.Key(state.Fingerprint(fmt.Sprint(i))), Target: policy.TargetName(fmt.Sprintf("host%d.example.com", i/20))}
		err := store.Update(context.Background(), scope, func(records *state.Records, now time.Time) {
			charge := policy.Charge{Tool: "git push", Code: "HTTP.503", Repairable: true, Hashed: true}
			records.Budget = records.Budget.Charged(charge, policy.BudgetLimits{Attempts: 50}, now)
			call := policy.Call{Tool: charge.Tool, Rules: policy.BreakerRules{Mode: policy.Share, Threshold: 5, OpenFor: 30 * time.Second}}
			records.Target = records.Target.Failed(call, policy.CallFailure{Class: classify.ServerError, Started: now}, now)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// fillQueue adds count commands that succeed to the queue beside a state file.
func fillQueue(statePath, dir string, count int) error {
	location, err := location.Parse(statePath)
	if err != nil {
		return err
	}
	queue, err := state.OpenQueue(location, nil)
	for i := 0; i < count && err == nil; i++ {
		progress := policy.NewProgress(5, 0, policy.LastFailure{}, time.Now().UTC())
		_, err = queue.Add(context.Background(), state.NewItem([]string{"true", fmt.Sprint(i)}, dir, nil, nil, progress))
	}
	return err
}
