package ui

import (
	"os"
	"strings"
	"testing"
	"time"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/nested"
	"retryx/internal/policy"
)

func shown(event engine.Event) string {
	var out strings.Builder
	(&Printer{Screen: Screen{File: os.Stderr, Color: config.ColorNever}, Lines: &out}).Show(event)
	return strings.TrimSuffix(strings.TrimPrefix(out.String(), "retryx: "), "\n")
}

func failedWith(class classify.Class, code classify.Code) engine.Attempt {
	return engine.Attempt{Number: 1, Of: 4, ExitCode: 1, Finding: classify.Finding{Class: class, Code: code, Evidence: "the cause"}}
}

func TestARetryNamesItsCommandAndQuotesOnlyWhatIsNotAbove(t *testing.T) {
	event := engine.Event{Kind: engine.Retrying, Attempt: failedWith(classify.Network, "NET.DNS"), Tool: "git push", Target: "host", Wait: time.Second}
	if got, want := shown(event), "attempt 1/4 failed: network (NET.DNS) from git push (host): the cause; retrying in 1s"; got != want {
		t.Errorf("got %q", got)
	}
	if event.Attempt.EvidenceShown = true; strings.Contains(shown(event), "the cause") {
		t.Errorf("got %q", shown(event))
	}
}

func TestEndings(t *testing.T) {
	network, retried := []engine.Attempt{failedWith(classify.Network, "NET.DNS")}, []nested.Step{{Tool: "curl", Attempts: 2, Outcome: "failure"}}
	for _, test := range []struct {
		outcome engine.Outcome
		// want is a part of the line, or empty for no line.
		want string
	}{
		{engine.Outcome{Kind: engine.OutcomeSuccess, Attempts: []engine.Attempt{{}}}, ""},
		{engine.Outcome{Kind: engine.OutcomeSuccess, Reason: policy.AlreadyDone, Attempts: network}, "the work is done"},
		{engine.Outcome{Reason: policy.RetriesSpent, Attempts: network}, "for more retries, raise -n"},
		{engine.Outcome{Reason: policy.RetriesSpent, Attempts: []engine.Attempt{failedWith(classify.Unknown, "CHECK.TEST_FAILED")}}, "a check failed (CHECK.TEST_FAILED, exit 1): the cause"},
		{engine.Outcome{Reason: policy.RetriesSpent, Attempts: []engine.Attempt{failedWith(classify.Unknown, "PROCESS.KILLED")}}, "failed: PROCESS.KILLED (exit 1)"},
		{engine.Outcome{Reason: policy.RerunUnsafe, Attempts: network}, "--done-if; if a repeat is safe: --assume-idempotent"},
		{engine.Outcome{Reason: policy.NotSelected, Attempts: network, Detail: "it may have taken effect"}, "may have taken effect; to retry anyway: --retry-on network"},
		{engine.Outcome{Reason: policy.WaitTooLong, Attempts: network}, "--max-retry-after"},
		{engine.Outcome{Kind: engine.OutcomeBlocked, Key: "a b"}, "retryx reset --key 'a b'"},
		{engine.Outcome{Kind: engine.OutcomeDeferred, Item: "abc", Attempts: network}, "queued as abc"},
		{engine.Outcome{Reason: policy.ReaderGone, Attempts: network}, ""},
		{engine.Outcome{Mode: config.Step, Reason: policy.NotSelected, Attempts: network}, ""},
		{engine.Outcome{Mode: config.Wrap, Reason: policy.RetriesSpent, Attempts: network}, ""},
		{engine.Outcome{Mode: config.Wrap, Attempts: network, Steps: retried}, "1 step retried (curl), and 1 still failed"},
		{engine.Outcome{Mode: config.Wait, Reason: policy.PastDeadline, Attempts: append(network, failedWith(classify.Timeout, classify.CodeTimeout))}, "not ready after 0s: network"},
	} {
		if got := shown(engine.Event{Kind: engine.Ended, Outcome: &test.outcome}); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
