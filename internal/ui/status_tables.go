package ui

import (
	"fmt"
	"time"

	"retryx/internal/policy"
)

func (s Status) budgetTable() *table {
	tones := map[policy.Decision]tone{policy.AutoReset: caution, policy.AdvisoryProceed: caution, policy.Terminal: bad}
	budgets := newTable("KEY", "ATTEMPTS", "RESETS", "DECISION", "TOOL", "LAST FAILURE")
	budgets.empty = "No key has failures."
	for _, b := range s.Budgets {
		decision := toned(b.Decision, tones)
		if b.Held {
			decision.text += " (held)"
		}
		budgets.add(text(b.Key), number(b.Attempts), number(b.Resets), decision, text(b.Tool),
			text(fmt.Sprintf("%s, %s ago", b.Code, duration(max(0, s.now.Sub(b.FailedAt)).Round(time.Second)))))
		if b.hashed {
			budgets.note(jobName(b.Key, b.Tool, b.Dir))
		}
	}
	return budgets
}

func (s Status) targetTable() *table {
	tones := map[policy.Health]tone{policy.Healthy: good, policy.Degraded: caution, policy.Failing: bad}
	targets := newTable("TARGET", "HEALTH", "BREAKER", "FAILURES", "LAST RECOVERY", "ADAPTATION")
	targets.empty = "No target has failed lately."
	for _, t := range s.Targets {
		recovery := ""
		if n := len(t.RecoveryMS); n > 0 {
			recovery = "took " + duration(time.Duration(t.RecoveryMS[n-1])*time.Millisecond)
		}
		health := toned(t.Health, tones)
		if len(t.Limits) > 0 && t.Health == policy.Healthy {
			health = cell{"limited", caution}
		}
		targets.add(text(t.Target), health, t.cell(), number(t.Unrecovered),
			text(recovery), text(adaptationName(t.Adaptation)))
		for _, limit := range t.Limits {
			targets.note(limit.sentence(t.Target, s.now))
		}
		for _, tool := range t.Tools {
			targets.add(text("  "+string(tool.Tool)), text(""), tool.cell(), text(Count(tool.Failures, "timeout")))
		}
	}
	return targets
}

func (l limitStatus) sentence(target policy.TargetName, now time.Time) string {
	name := string(target)
	if l.Model != "" {
		name += ", model " + string(l.Model) + ","
	}
	return fmt.Sprintf("%s is at a usage limit for another %s, until %s", name, duration(l.Until.Sub(now).Round(time.Second)), l.Until.In(now.Location()).Format("2006-01-02 15:04 MST"))
}

func (b breakerStatus) cell() cell {
	return toned(b.Breaker, map[policy.BreakerState]tone{policy.HalfOpen: caution, policy.Open: bad})
}

func adaptationName(adaptation policy.Adaptation) string {
	switch adaptation {
	case policy.LongerDelay:
		return "delay x 1.5 (mostly rate limits)"
	case policy.FewerRetries:
		return "one retry fewer (mostly timeouts)"
	default:
		return ""
	}
}

func (q queueStatus) sentence() string {
	if q.Total == 0 {
		return "The queue is empty."
	}
	return fmt.Sprintf("Queue: %d pending, %d retrying (%d ready now), %d succeeded, %d failed for good.",
		q.Pending, q.Retrying, q.Ready, q.Succeeded, q.FailedPermanent)
}
