package engine

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/nested"
	"retryx/internal/runner"
	"retryx/internal/tool"
)

func TestJudging(t *testing.T) {
	const gateway, post = "HTTP/1.1 502 Bad Gateway", "curl -d x example.com"
	failed := func(stderr string) runner.Result { return runner.Result{ExitCode: 22, Stderr: []byte(stderr)} }
	step := nested.Report{Tool: "curl", IsStep: true, ExitCode: 22, Retried: true, Finding: classify.Finding{Class: classify.Network, Code: "NET.DNS"}}
	for name, test := range map[string]struct {
		mode        config.Mode
		line, flags string
		result      runner.Result
		reports     []nested.Report
		// want is the code, the exit code, and why it is not retried.
		want string
	}{
		"a GET":                     {config.Run, "curl example.com", "", failed(gateway), nil, "HTTP.502 22 "},
		"a POST":                    {config.Run, post, "", failed(gateway), nil, "HTTP.502 22 rerun_unsafe"},
		"a POST that was refused":   {config.Run, post, "", failed(unavailable), nil, "HTTP.503 22 "},
		"a POST that timed out":     {config.Run, post, "", runner.Result{Ending: runner.TimedOut}, nil, "TOOL.EXECUTION.TIMEOUT 124 rerun_unsafe"},
		"a POST that is vouched":    {config.Run, post, "assume-idempotent=1", failed(gateway), nil, "HTTP.502 22 "},
		"a POST with a bad answer":  {config.Run, post, "expect=json", runner.Result{}, nil, "OUTPUT.EMPTY 65 rerun_unsafe"},
		"an unknown program":        {config.Run, "deploy", "", failed(gateway), nil, "HTTP.502 22 "},
		"an unknown effect's step":  {config.Step, "deploy", "", failed(gateway), nil, "HTTP.502 22 rerun_unsafe"},
		"a step's unknown failure":  {config.Step, "deploy", "retry-on=any", failed("no"), nil, "UNKNOWN 22 not_selected"},
		"an answer":                 {config.Run, "terraform plan -detailed-exitcode", "", runner.Result{ExitCode: 2}, nil, "TOOL.ANSWER 2 answered"},
		"a step's failure is taken": {config.Run, "deploy", "", failed("no"), []nested.Report{step}, "NET.DNS 22 retries_spent"},
		"unless it is another":      {config.Run, "deploy", "", runner.Result{ExitCode: 3}, []nested.Report{step}, "UNKNOWN 3 "},
	} {
		flags, _ := config.ParseWords(append(strings.Fields(test.flags), "config="+os.DevNull))
		resolver, err := config.Load(test.mode, flags, nil)
		if err != nil {
			t.Fatal(err)
		}
		job := Job{Argv: strings.Fields(test.line), Config: resolver}
		s, by := job.subject(job.redactor()), job.criteria(job.redactor())
		seen := &observation{Result: test.result, reports: test.reports}
		newWatch(s, tool.Setup{DryRun: true}, false).finish(seen, by)
		j := judge(s, seen, by, Attempt{Number: 1})
		stop := j.asFailure(s.settings).Objection(limitsOf(s.settings), 1)
		if got := fmt.Sprint(j.Finding.Code, " ", j.ExitCode, " ", stop.Reason); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
