package ui

import (
	"fmt"
	"time"

	"retryx/internal/policy"
)

func (s Status) budgetTable(paint func(tone, string) string, limit int) string {
	if len(s.Budgets) == 0 {
		return "No key has failures.\n"
	}
	tones := map[policy.Decision]tone{policy.AutoReset: wary, policy.AdvisoryProceed: wary, policy.Terminal: bad}
	budgets := newTable("KEY", "ATTEMPTS", "RESETS", "DECISION", "TOOL", "LAST FAILURE")
	for _, b := range s.Budgets {
		decision := cell{string(b.Decision), tones[b.Decision]}
		if b.Held {
			decision.text += " (held)"
		}
		budgets.add(text(string(b.Key)), number(b.Attempts), number(b.Resets), decision, text(string(b.Tool)),
			text(fmt.Sprintf("%s, %s ago", b.Code, span(max(0, s.now.Sub(b.FailedAt)).Round(time.Second)))))
		if b.hashed {
			budgets.note(jobName(b.Key, b.Tool, b.Dir))
		}
	}
	return budgets.renderWithin(paint, limit)
}

func (s Status) targetTable(paint func(tone, string) string, limit int) string {
	if len(s.Targets) == 0 {
		return "No target has failed lately.\n"
	}
	tones := map[policy.Health]tone{policy.Healthy: good, policy.Degraded: wary, policy.Failing: bad}
	targets := newTable("TARGET", "HEALTH", "BREAKER", "FAILURES", "LAST RECOVERY", "ADAPTATION")
	for _, t := range s.Targets {
		recovery := ""
		if n := len(t.RecoveryMS); n > 0 {
			recovery = "took " + span(time.Duration(t.RecoveryMS[n-1])*time.Millisecond)
		}
		health := cell{string(t.Health), tones[t.Health]}
		if len(t.Limits) > 0 && t.Health == policy.Healthy {
			health = cell{"limited", wary}
		}
		targets.add(text(string(t.Target)), health, t.cell(), number(t.Unrecovered),
			text(recovery), text(adaptationName(t.Adaptation)))
		for _, limit := range t.Limits {
			targets.note(limit.sentence(t.Target, s.now))
		}
		for _, tool := range t.Tools {
			targets.add(text("  "+string(tool.Tool)), text(""), tool.cell(), text(Count(tool.Failures, "timeout")))
		}
	}
	return targets.renderWithin(paint, limit)
}

func (l limitStatus) sentence(target policy.TargetName, now time.Time) string {
	name := string(target)
	if l.Model != "" {
		name += ", model " + string(l.Model) + ","
	}
	return fmt.Sprintf("%s is at a usage limit for another %s, until %s", name, span(l.Until.Sub(now).Round(time.Second)), l.Until.In(now.Location()).Format("2006-01-02 15:04 MST"))
}

func (b breakerStatus) cell() cell {
	tones := map[policy.BreakerState]tone{policy.HalfOpen: wary, policy.Open: bad}
	return cell{string(b.Breaker), tones[b.Breaker]}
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
