//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"retryx/internal/testkit"
)

// standIns is a sandbox whose PATH has scripts in place of the agents. Commands run in its folder "work".
type standIns struct{ *sandbox }

// newStandIns takes each agent's name and shell script, which sees the number of its call in $n.
func newStandIns(t *testing.T, scripts ...string) standIns {
	t.Helper()
	s := newSandbox(t)
	s.expect(s.bash("mkdir bin work tmp"), 0)
	for i := 0; i < len(scripts); i += 2 {
		s.write("bin/"+scripts[i], fmt.Sprintf("#!/bin/sh\necho \"$*\" >> ~/%s.calls; n=$(($(wc -l < ~/%[1]s.calls)))\n%s\n", scripts[i], scripts[i+1]))
	}
	s.env = append(s.env, "PATH="+s.path("bin")+":"+os.Getenv("PATH"), "TMPDIR="+s.path("tmp"), "RETRYX_DELAY=1ms")
	return standIns{s}
}

func (s standIns) work(script string) result { return s.bash("cd work; " + script) }

func (s standIns) calls(agent string) int { return strings.Count(s.read(agent+".calls"), "\n") }

const (
	inWorkTree = "git init -q; echo a > file; git add file; git commit -qm first; "
	overloaded = `[ $n -gt 1 ] && { echo done; exit; }; echo 'API Error: 529 Overloaded'; echo 'ERROR: 529 Overloaded' >&2; exit 1`
)

func TestATurnThatEditedIsNotRerun(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "git")
	const edit, free = "echo b >> file; ", " --dangerously-skip-permissions"
	for name, c := range map[string]struct {
		agent, script string
		exit, calls   int
	}{
		"an edit":                   {edit, inWorkTree + "retryx run --defer --fallback 'claude -p' -- claude -p", 1, 1},
		"an edit in a step":         {edit, inWorkTree + "retryx run -c 'true; claude -p | cat'", 1, 1},
		"an edit, then a timeout":   {edit + "sleep 600; ", inWorkTree + "retryx run --idle-timeout 3s -c 'true; claude -p'", 124, 1},
		"an edit in another folder": {"echo b >> work/file; ", inWorkTree + "cd ..; retryx run -- codex exec -C work", 1, 1},
		"an edit, rolled back":      {edit, inWorkTree + "retryx run --rollback -- claude -p && [ $(wc -l < file) = 2 ]", 0, 2},
		"an edit and a good turn":   {edit + "n=2; ", inWorkTree + "retryx run -c 'claude -p && [ $(wc -l < file) = 3 ]'", 0, 2},
		"no edit":                   {"", inWorkTree + "retryx run --log-dir logs --events events -- claude -p" + free + " > out", 0, 2},
		"no edit but its own logs":  {"", inWorkTree + "retryx run --no-steps -c 'claude -p 2> errors'", 0, 2},
		"allowed in another folder": {"", inWorkTree + "retryx run -- claude -p --add-dir .." + free, 1, 1},
		"no work tree":              {"", "retryx run -- claude -p", 0, 2},
		"no work tree, and allowed": {"", "retryx run -- claude -p" + free, 1, 1},
		"allowed by its settings":   {"", `mkdir .claude; echo '{"permissions":{"allow":["Edit"]}}' > .claude/settings.json; retryx run -- claude -p`, 1, 1},
		"allowed, and ignored":      {"", inWorkTree + "echo out > .gitignore; mkdir out; cd out; retryx run -- gemini --yolo -p hi", 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStandIns(t, "claude", c.agent+overloaded, "codex", c.agent+overloaded, "gemini", overloaded)
			got := s.work(c.script)
			calls := s.calls("claude") + s.calls("codex") + s.calls("gemini")
			if s.expect(got, c.exit); calls != c.calls || c.exit != 0 && !strings.Contains(got.stderr, "--assume-idempotent") {
				t.Errorf("%d calls, want %d:\n%s", calls, c.calls, got.stderr)
			}
		})
	}
}

func TestRollbackAllowsARerunOnlyWhereItRestoresTheTurnsFolders(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "git")
	const (
		setUp  = inWorkTree + "mkdir sub out ../other .claude; echo out > .gitignore; "
		run    = "retryx run --rollback "
		claude = "claude -p --permission-mode acceptEdits"
	)
	for script, rerun := range map[string]bool{
		run + "-- " + claude + " --add-dir sub":                                                                          true,
		run + "-- claude -p --add-dir ../other":                                                                          true,
		run + "-c 'true; cd sub; " + claude + "'":                                                                        true,
		run + `-c 'cd "$HOME/work" && ` + claude + "'":                                                                   true,
		run + "-c 'git init -q sub; cd sub; " + claude + "'":                                                             true,
		"git init -q sub; " + run + "-- " + claude + " --add-dir sub":                                                    true,
		run + "-- " + claude + " --add-dir ../other":                                                                     false,
		run + "-- " + claude + " --add-dir sub ../other":                                                                 false,
		run + "-- " + claude + " --add-dir out":                                                                          false,
		run + "-- " + claude + " --add-dir '~/other'":                                                                    false,
		run + "-- " + claude + " --worktree":                                                                             false,
		run + "-- gemini --yolo -p hi --include-directories sub,../other":                                                false,
		run + `-- codex exec --full-auto -c 'sandbox_workspace_write.writable_roots=["../other"]'`:                       false,
		run + "-c 'true; " + claude + " --add-dir ../other'":                                                             false,
		run + "--no-steps -c '" + claude + " --add-dir ../other > log'":                                                  false,
		run + "-c 'true; codex exec --full-auto -C ../other'":                                                            false,
		"git init -q ../other; " + run + "-c 'true; cd ../other; " + claude + "'":                                        false,
		"cd out; " + run + "-- " + claude:                                                                                false,
		"ln -s ../other link; " + run + "-- " + claude + " --add-dir link":                                               false,
		"git worktree add -q linked; " + run + "-- " + claude + " --add-dir linked":                                      false,
		`echo '{"permissions":{"additionalDirectories":["../other"]}}' > .claude/settings.json; ` + run + "-- " + claude: false,
		`echo '{"permissions":{"additionalDirectories":[]}}' > .claude/settings.json; ` + run + "-- " + claude:           true,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			const agent = `case $* in *acceptEdits*) echo b >> file;; esac; ` + overloaded
			s := newStandIns(t, "claude", agent, "codex", agent, "gemini", agent)
			got, wantCalls := s.work(setUp+script), 2
			if rerun {
				s.expect(got, 0)
			} else {
				s.expect(got, 1, "a folder that --rollback does not restore")
				wantCalls = 1
			}
			if calls := s.calls("claude") + s.calls("codex") + s.calls("gemini"); calls != wantCalls {
				t.Errorf("%d calls, want %d:\n%s", calls, wantCalls, got.stderr)
			}
		})
	}
}

func TestATurnWithARejectedAnswerIsNotRerunOverEditsInAnotherFolder(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "git")
	const claude = "claude -p --permission-mode acceptEdits"
	for script, wantCalls := range map[string]int{
		`--rollback --expect json -c '` + claude + ` "$HOME" --add-dir ../other'`:    1,
		`--rollback --extract json -c 'echo hi | ` + claude + ` --add-dir ../other'`: 1,
		`--extract json -c 'echo hi | ` + claude + ` --add-dir ../other'`:            1,
		`--rollback --extract json -c 'echo hi | ` + claude + ` --add-dir sub'`:      2,
	} {
		s := newStandIns(t, "claude", "echo b >> ../other/file; echo no")
		got := s.work(inWorkTree + "mkdir sub ../other; retryx run " + script)
		if s.expect(got, 65); s.calls("claude") != wantCalls {
			t.Errorf("%s: %d calls:\n%s", script, s.calls("claude"), got.stderr)
		}
	}
}

func TestTheWorkTreeIsReadAgainOnlyIfTheTurnMayHaveFailed(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "git")
	for flags, want := range map[string]struct{ exit, statuses int }{
		"":                     {0, 1},
		"--extract text":       {0, 1},
		"--expect json":        {65, 2},
		"--expect 'run:false'": {65, 2},
	} {
		s := newStandIns(t, "claude", "echo b >> file; echo done")
		s.expect(s.work(inWorkTree+"GIT_TRACE=~/trace retryx run "+flags+" -- claude -p"), want.exit)
		if got := strings.Count(s.read("trace"), "git status"); got != want.statuses || s.calls("claude") != 1 {
			t.Errorf("%q: git status ran %d times, and the agent %d", flags, got, s.calls("claude"))
		}
	}
}

func TestAnErrorResultWithExitZeroFails(t *testing.T) {
	t.Parallel()
	s := newStandIns(t, "claude", `echo '{"type":"result","subtype":"success","is_error":true,"result":"API Error: 529 Overloaded"}'`)
	s.expect(s.work("retryx run -- claude -p --output-format json"), 65, "attempt 6")
	s.expect(s.work("retryx run -n 1 -c 'claude -p --output-format json > out.json'"), 65)
	if s.calls("claude") != 8 {
		t.Errorf("%d calls", s.calls("claude"))
	}
}

// limitedClaude is out of allowance for three hours, but for one model.
func limitedClaude() string {
	reset := time.Now().Add(3 * time.Hour).UTC().Format("3:04pm")
	return `case $* in *sonnet*) echo sonnet; exit;; esac; echo "You've hit your limit · resets ` + reset + ` (UTC)"; exit 1`
}

func TestASpentAgentIsLeftAloneUntilItsLimitEnds(t *testing.T) {
	t.Parallel()
	s := newStandIns(t, "claude", limitedClaude(), "codex", "echo codex")
	got := s.work(`for i in $(seq 11); do retryx run --fallback 'codex exec' -- claude -p --model opus "job $i"; done`)
	if s.expect(got, 0, "usage limit for another"); got.stdout != strings.Repeat("codex\n", 11) || s.calls("claude") != 1 {
		t.Errorf("%q after %d calls", got.stdout, s.calls("claude"))
	}
	s.expect(s.work(`retryx run --fallback 'codex exec' -c 'echo job | claude -p --model opus | tee log'`), 0, "usage limit for another")
	s.work("for i in $(seq 5); do retryx run -- claude -p --model opus; done")
	if got = s.work("retryx run --breaker shed --fallback 'codex exec' -- claude -p --model sonnet"); got.stdout != "sonnet\n" {
		t.Errorf("another model gives %q:\n%s", got.stdout, got.stderr)
	}
	if status := s.retryx("status").stdout; !strings.Contains(status, "claude, model opus, is at a usage limit") || !strings.Contains(status, "No key has failures") {
		t.Errorf("status:\n%s", status)
	}
}

func TestAnotherModelCanBeTheFallback(t *testing.T) {
	t.Parallel()
	s := newStandIns(t, "claude", limitedClaude())
	s.expect(s.work("for i in 1 2 3; do retryx run --fallback 'claude -p --model sonnet' -- claude -p || exit; done"), 0)
	if s.calls("claude") != 4 {
		t.Errorf("calls:\n%s", s.read("claude.calls"))
	}
}

func TestAUsageLimitIsDeferredAndQueuedItemsWaitForIt(t *testing.T) {
	t.Parallel()
	s := newStandIns(t, "claude", limitedClaude())
	s.expect(s.work("retryx run --defer -- claude -p one"), 75, "ready in 2h59m")
	s.expect(s.work("retryx run --defer -c 'true; claude -p two > log'"), 75, "ready in 2h59m")
	s.work("retryx queue add -- claude -p three; retryx queue drain; retryx queue drain")
	if status := s.retryx("status").stdout; !strings.Contains(status, "3 pending, 0 retrying (0 ready now)") || s.calls("claude") != 2 {
		t.Errorf("after %d calls:\n%s", s.calls("claude"), status)
	}
}

func TestADrainStopsCallingAnAgentAtItsLimit(t *testing.T) {
	t.Parallel()
	s := newStandIns(t, "claude", limitedClaude(), "codex", "echo codex")
	got := s.work(`add() { retryx queue add --max-attempts 1 "$@" >&2; }; add -- claude -p --model opus 1; add -- claude -p --model opus 2
		add -c 'true; claude -p --model opus 3'; add -- claude -p --model sonnet; add --fallback 'codex exec' -- claude -p --model opus 4
		retryx queue drain`)
	if s.expect(got, 75, "2 succeeded, 0 failed for good, 3 remaining"); !strings.HasSuffix(got.stdout, "sonnet\ncodex\n") || s.calls("claude") != 2 {
		t.Errorf("%q after the calls:\n%s", got.stdout, s.read("claude.calls"))
	}
}

func TestAUsageLimitUsesUpNoAttemptOfAnItem(t *testing.T) {
	t.Parallel()
	s := newStandIns(t, "claude", `[ $n = 3 ] && { echo done; exit; }; echo "You've hit your usage limit. Try again in 50ms."; exit 1`)
	s.expect(s.work("retryx queue add --max-attempts 1 -- claude -p; retryx queue drain --wait"), 0, "1 succeeded")
}

func TestAFallbackFollowsAnAgentsAuthFailure(t *testing.T) {
	t.Parallel()
	s := newStandIns(t, "claude", "echo 'Invalid API key · Please run /login'; exit 1", "gemini", "echo gemini")
	for _, command := range []string{"-- claude -p", "-c 'echo hi | claude -p'"} {
		if got := s.work("retryx run --fallback 'gemini -p hi' " + command); got.exit != 0 || got.stdout != "gemini\n" {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestATranscriptIsNoEvidence(t *testing.T) {
	t.Parallel()
	const transcript = `printf 'user\nfix it\nexec\n--- FAIL: TestLogin\nmain.go:3:1: undefined: x\nfatal: Authentication failed\n'`
	const limited = `[ $n = 1 ] || exit 0; `
	for _, command := range []string{"claude -p", "codex exec", "gemini -p hi"} {
		s := newStandIns(t,
			"claude", transcript+"; "+limited+"echo 'API Error: 429 rate_limit_error'; exit 1",
			"codex", transcript+" >&2; "+limited+"echo 'ERROR: exceeded retry limit, last status: 429 Too Many Requests' >&2; exit 1",
			"gemini", transcript+"; "+limited+"echo '[API Error: Too Many Requests (Status: 429)]' >&2; exit 1")
		s.expect(s.work("retryx run -- "+command+" >&2"), 0, "rate_limit (")
		// Were the transcript read, the failed check would be permanent.
		s.expect(s.work("retryx run -c '"+command+" && { [ -e ran ] || { touch ran; false; }; }'"), 0, "attempt 2")
	}
}

func TestPatternsSeeOnlyTheAnswerAndTheFinalError(t *testing.T) {
	t.Parallel()
	const codex = `printf 'user\n%s\nexec\nHTTP 401 Unauthorized\ncodex\n' "$2" >&2; [ $n = "$3" ] && { echo 'ERROR: It broke' >&2; exit 1; }; echo cleaned`
	for line, want := range map[string]struct{ exit, calls int }{
		`--expect not:TODO -- codex exec 'remove each TODO'`:                   {0, 1},
		`--expect not:TODO -c 'true; codex exec "remove each TODO" | tee log'`: {0, 1},
		`--expect not:TODO -n 0 -c 'codex exec hi; echo TODO >&2'`:             {65, 1},
		`--expect not:cleaned -- codex exec hi`:                                {65, 2},
		`--retry-match TODO -- codex exec TODO 1`:                              {1, 1},
		`--retry-match broke --abort-match TODO -- codex exec TODO 1`:          {0, 2},
	} {
		s := newStandIns(t, "codex", codex)
		if got := s.work("retryx run " + line); got.exit != want.exit || s.calls("codex") != want.calls {
			t.Errorf("%s: exit %d after %d calls, want %+v:\n%s", line, got.exit, s.calls("codex"), want, got.stderr)
		}
	}
}

func TestMessagesNameWhatFailedAndWhatHelps(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "git")
	s := newStandIns(t, "claude", limitedClaude(), "codex", "echo 'ERROR: 401 Unauthorized' >&2; exit 1", "gemini", "echo b >> file; "+overloaded)
	s.expect(s.work("retryx run --defer --fallback 'codex exec' -c 'true; claude -p'"), 75,
		"as claude failed with rate_limit", "deferred: rate_limit", "the fallback failed with auth")
	if status := s.retryx("status").stdout; strings.Contains(status, "claude  healthy") || !strings.Contains(status, "claude  limited") {
		t.Errorf("status:\n%s", status)
	}
	s.expect(s.work(inWorkTree+"retryx run -- gemini -p hi"), 1, "--rollback")
}
