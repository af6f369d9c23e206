package tool_test

import (
	"testing"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/tool"
)

func failure(name command.Name, exitCode int, stderr string) classify.Failure {
	return classify.Failure{Profile: tool.Named(name).Profile, ExitCode: exitCode, Stderr: []byte(stderr)}
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		failure classify.Failure
		want    classify.Code
	}{
		{failure("curl", 6, ""), "NET.DNS"},
		{failure("curl", 22, ""), "UNKNOWN"},
		{failure("curl", 56, "CONNECT tunnel failed, response 407"), "HTTP.407"},
		{failure("wget", 5, ""), "TLS.CERTIFICATE"},
		{failure("rsync", 24, ""), "RSYNC.VANISHED"},
		{failure("rsync", 12, "Host key verification failed."), "SSH.HOST_KEY"},
		{failure("gh", 4, ""), "GH.AUTH"},
		{failure("gh", 2, ""), "PROCESS.INTERRUPTED"},
		{failure("gemini", 44, ""), "LOCAL.DEPENDENCY"},
		{failure("pytest", 4, ""), "REQUEST.USAGE"},
		{failure("pytest", 5, "no tests ran"), "REQUEST.USAGE"},
		{failure("rsync", 20, "rsync error: received SIGINT (code 20) at rsync.c(874)"), "PROCESS.INTERRUPTED"},
		{failure("rsync", 20, "rsync error: received SIGINT (code 20) at io.c(586)"), "NET.CLOSED"},
		{failure("aws", 252, ""), "REQUEST.USAGE"},
		{failure("az", 3, ""), "CLOUD.NOT_FOUND"},
		{failure("sh", 1, `process "curl -fs a" failed: exit code: 6`), "NET.DNS"},
		{failure("sh", 1, `process "curl -fs a && make" failed: exit code: 2`), "UNKNOWN"},
		{failure("pytest", 1, "connection refused"), "CHECK.FAILED"},
		{failure("sh", 6, ""), "UNKNOWN"},
		{failure("sh", 124, ""), "TIMEOUT.COMMAND"},
		{failure("sh", 126, "connection refused"), classify.CodeNotExecutable},
		{failure("sh", 127, "--- FAIL: TestA"), classify.CodeNotFound},
		{failure("sh", 130, "connection refused"), "PROCESS.INTERRUPTED"},
		{failure("sh", 137, "config not found"), "PROCESS.KILLED"},
		{failure("git", 141, "fatal: early EOF"), "GIT.DISCONNECTED"},
	} {
		if got := classify.Classify(c.failure, nil); got.Code != c.want || got.Evidence == "" {
			t.Errorf("exit %d: got %+v, want %s", c.failure.ExitCode, got, c.want)
		}
	}
}
