package ui

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/state"
)

// Status is what `retryx status` shows.
type Status struct {
	Budgets []budgetStatus `json:"budgets"`
	Targets []targetStatus `json:"targets"`
	Queue   queueStatus    `json:"queue"`
	now     time.Time
}

type budgetStatus struct {
	Key      policy.Key      `json:"key"`
	Attempts int             `json:"attempts"`
	Resets   int             `json:"resets"`
	Decision policy.Decision `json:"decision"`
	Tool     policy.Tool     `json:"tool"`
	Code     classify.Code   `json:"code"`
	FailedAt time.Time       `json:"failed_at"`
	Held     bool            `json:"held"`
	Dir      string          `json:"dir,omitempty"`
	hashed   bool
}

type targetStatus struct {
	Target policy.TargetName `json:"target"`
	Health policy.Health     `json:"health"`
	breakerStatus
	Unrecovered int               `json:"unrecovered_failures"`
	Adaptation  policy.Adaptation `json:"adaptation,omitempty"`
	RecoveryMS  []int64           `json:"recovery_ms"`
	Tools       []toolStatus      `json:"tools"`
	Limits      []limitStatus     `json:"usage_limits,omitempty"`
}

type limitStatus struct {
	Model policy.Model `json:"model,omitempty"`
	Until time.Time    `json:"until"`
}

type toolStatus struct {
	Tool policy.Tool `json:"tool"`
	breakerStatus
}

type breakerStatus struct {
	Breaker  policy.BreakerState `json:"breaker"`
	Failures int                 `json:"failures_in_a_row"`
}

type queueStatus struct {
	Total           int `json:"total"`
	Ready           int `json:"ready"`
	Pending         int `json:"pending"`
	Retrying        int `json:"retrying"`
	Succeeded       int `json:"succeeded"`
	FailedPermanent int `json:"failed_permanent"`
}

// NewStatus sums up the state, with the latest failures first.
func NewStatus(all state.Snapshot, items []state.Item, now time.Time) Status {
	status := Status{Budgets: []budgetStatus{}, Targets: []targetStatus{}, Queue: newQueueStatus(items, now), now: now}
	for key, b := range all.Budgets {
		status.Budgets = append(status.Budgets, budgetStatus{key, b.Attempts, b.Resets, b.Decision, b.Tool, b.Code, b.FailedAt, b.Held, b.Dir, b.Hashed})
	}
	slices.SortFunc(status.Budgets, func(a, b budgetStatus) int {
		return cmp.Or(b.FailedAt.Compare(a.FailedAt), cmp.Compare(a.Key, b.Key))
	})
	for _, name := range slices.Sorted(maps.Keys(all.Targets)) {
		status.Targets = append(status.Targets, newTargetStatus(name, all.Targets[name].AsOf(now), now))
	}
	return status
}

func newTargetStatus(name policy.TargetName, t policy.Target, now time.Time) targetStatus {
	status := targetStatus{
		Target: name, Health: t.Health(now), breakerStatus: breakerStatus{t.Breaker.State(now), t.Breaker.Failures},
		Unrecovered: t.Unrecovered(now), Adaptation: t.Adaptation(now), RecoveryMS: []int64{}, Tools: []toolStatus{},
	}
	for _, limit := range t.Limits {
		status.Limits = append(status.Limits, limitStatus{limit.Model, limit.Until})
	}
	for _, recovery := range t.Recoveries {
		status.RecoveryMS = append(status.RecoveryMS, recovery.Took().Milliseconds())
	}
	for _, tool := range slices.Sorted(maps.Keys(t.Tools)) {
		status.Tools = append(status.Tools, toolStatus{tool, breakerStatus{t.Tools[tool].State(now), t.Tools[tool].Failures}})
	}
	return status
}

func newQueueStatus(items []state.Item, now time.Time) queueStatus {
	counts, ready := map[policy.ItemStatus]int{}, 0
	for _, item := range items {
		if counts[item.Status]++; item.Ready(now) {
			ready++
		}
	}
	return queueStatus{len(items), ready, counts[policy.Pending], counts[policy.Retrying], counts[policy.Succeeded], counts[policy.FailedPermanent]}
}

// ShowStatus writes the status as tables, or as JSON.
func (s Screen) ShowStatus(status Status, asJSON bool) error {
	if asJSON {
		return writeJSON(s.File, status)
	}
	paint, limit := s.painter(), s.width(noLimit)
	budgets, targets := status.budgetTable().render(paint, limit), status.targetTable().render(paint, limit)
	return s.write(budgets + "\n" + targets + "\n" + status.Queue.sentence() + "\n")
}
