package history

import (
	"maps"
	"slices"
	"testing"
	"time"

	"retryx/internal/classify"
)

func sumUp(by Grouping, period time.Duration) ([]*Group, map[string]int) {
	now := time.Now()
	stats := NewStats(by, period, now)
	for _, run := range []Run{
		{Result: Clean, Key: "push", Tool: "git"},
		{Result: Clean, Key: "build", Tool: "make"},
		{Result: Recovered, Key: "push", Tool: "git", Target: "host", Attempts: 3, Lost: time.Second, Codes: []classify.Code{"A", "B"}},
		{Result: GaveUp, Key: "push", Tool: "git", Target: "host", Attempts: 1, Lost: time.Second, Codes: []classify.Code{"B"}, At: now.Add(-2 * Day)},
		// A queue item that failed in one drain, and succeeded in the next.
		{Result: Requeued, Key: "mail", Tool: "curl", Attempts: 1, Lost: time.Hour, Codes: []classify.Code{"C"}},
		{Result: Recovered, Key: "mail", Tool: "curl", Attempts: 2},
	} {
		if run.At.IsZero() {
			run.At = now
		}
		stats.Add(run)
	}
	flaky, clean := stats.Groups()
	return flaky, maps.Collect(clean)
}

func TestGroupsComeWorstFirst(t *testing.T) {
	flaky, clean := sumUp(ByTool, 4*Day)
	if len(flaky) != 2 || !maps.Equal(clean, map[string]int{"make": 1}) {
		t.Fatalf("the groups are %v and %v", flaky, clean)
	}
	if g := flaky[0]; g.Name != "git" || g.Runs != 3 || g.Retried != 1 || g.Retries != 2 || g.Recovered != 1 || g.GaveUp != 1 ||
		g.Lost != 2*time.Second || g.Cause() != "B" || !slices.Equal(g.Bars, []int32{0, 1, 0, 1}) {
		t.Errorf("the worst is %+v", g)
	}
	if g := flaky[1]; g.Runs != 1 || g.Retries != 1 || g.Recovered != 1 || g.GaveUp != 0 || g.Lost != time.Hour || g.Cause() != "C" {
		t.Errorf("the queue item is %+v", g)
	}
}

func TestACleanRunCountsForTheTargetOfItsJob(t *testing.T) {
	flaky, clean := sumUp(ByTarget, 365*Day)
	if len(flaky) != 1 || len(clean) != 0 || flaky[0].Runs != 3 || len(flaky[0].Bars) != mostBars {
		t.Errorf("the groups are %+v and %v", flaky, clean)
	}
}
