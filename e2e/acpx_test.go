//go:build unix

package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retryx/internal/testkit"
)

const mockAnswer = `{"findings":[]}` + "\n"

// agentBox is a sandbox with the real acpx and the scripted agent.
type agentBox struct {
	*sandbox
	agent string
}

// agentRequest is one line of the scripted agent's log.
type agentRequest struct {
	PID    int
	Method string
	Params struct{ Prompt []struct{ Text string } }
}

// newAgentBox scripts the agent with faults, one step for each prompt.
func newAgentBox(t *testing.T, faults string) agentBox {
	t.Helper()
	testkit.Need(t, "acpx", "node")
	s := newSandbox(t)
	s.env = append(s.env, "MOCK_FAULTS="+faults, "MOCK_COUNTER="+s.path("counter"), "MOCK_LOG="+s.path("agent.log"), "RETRYX_DELAY=1ms")
	agent := "node '" + filepath.Join(testkit.Root(), "testdata", "mock-agent.js") + "'"
	s.env = append(s.env, "AGENT="+agent)
	return agentBox{s, agent}
}

// line returns retryx's flags, then an acpx command for the scripted agent.
func (b agentBox) line(flags, acpxArgs string) []string {
	return slices.Concat(strings.Fields(flags), []string{"--", "acpx", "--agent", b.agent}, strings.Fields(acpxArgs))
}

func (b agentBox) requests(method string) []agentRequest {
	var found []agentRequest
	for line := range strings.Lines(b.read("agent.log")) {
		var request agentRequest
		// The last line may still be being written.
		if json.Unmarshal([]byte(line), &request) == nil && request.Method == method {
			found = append(found, request)
		}
	}
	return found
}

func (b agentBox) prompts() []agentRequest { return b.requests("session/prompt") }

func TestAcpxTurns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, faults, flags, acpx string
		exit, attempts, prompts   int
		code, says, stdout        string
	}{
		{name: "the inner layer heals", faults: "e529,ok", acpx: "--format quiet", attempts: 1, prompts: 2, stdout: mockAnswer},
		{name: "the inner layer is off", faults: "e529,ok", flags: "--prompt-retries 0", attempts: 2, prompts: 2},
		{name: "the command's own count stands", faults: "e529,ok", acpx: "--prompt-retries 0", attempts: 2, prompts: 2},
		{name: "overload after output", faults: "say+e529,look+e529,ok", acpx: "--format json", attempts: 3, prompts: 3},
		{name: "an empty turn", faults: "end", exit: 65, attempts: 2, prompts: 2, code: "ACPX.TURN.EMPTY"},
		{name: "the outer layer is off", faults: "end", flags: "--malformed-retries 0", exit: 65, attempts: 1, prompts: 1},
		{name: "half an answer", faults: "half,ok", flags: "--expect json", acpx: "--format quiet", attempts: 2, prompts: 2, stdout: mockAnswer},
		{name: "half an answer in text", faults: "half,plan+think+look+ok", flags: "--expect json", attempts: 2, prompts: 2, code: "OUTPUT.NOT_JSON"},
		{name: "half an answer in json", faults: "half,sorted+ok", flags: "--expect json", acpx: "--format json", attempts: 2, prompts: 2, code: "OUTPUT.NOT_JSON"},
		{name: "auth", faults: "auth,ok", exit: 1, attempts: 1, prompts: 1, code: "ACPX.AUTH_REQUIRED"},
		{name: "quota", faults: "quota", exit: 1, attempts: 1, prompts: 2},
		{name: "refusal", faults: "say+refusal,ok", exit: 65, attempts: 1, prompts: 1, code: "ACPX.TURN.REFUSED"},
		{name: "a refusal is not a missed check", faults: "say+refusal,ok", flags: "--expect json", exit: 65, attempts: 1, prompts: 1, code: "ACPX.TURN.REFUSED"},
		{name: "cancelled", faults: "cancelled,ok", acpx: "--format json", exit: 65, attempts: 1, prompts: 1, code: "ACPX.TURN.CANCELLED"},
		{name: "max_tokens", faults: "half+max_tokens,ok", exit: 65, attempts: 1, prompts: 1, code: "ACPX.TURN.MAX_TOKENS"},
		{name: "denied", faults: "permission+ok", exit: 5, attempts: 1, prompts: 1, code: "ACPX.PERMISSION_DENIED"},
		{name: "a missing agent", faults: "ok", acpx: "--agent ./no-such-agent", exit: 1, attempts: 1, code: "ACPX.AGENT.NOT_FOUND"},
		{name: "an unrecognised error", faults: "internal", exit: 1, attempts: 1, prompts: 2, code: "ACPX.AGENT.ERROR"},
		{name: "an edit", faults: "tool+e529,ok", exit: 1, attempts: 1, prompts: 1, says: "--assume-idempotent"},
		{name: "an edit that may be repeated", faults: "tool+e529,ok", flags: "--assume-idempotent", attempts: 2, prompts: 2},
		{name: "an edit and a missed check", faults: "tool+half,ok", flags: "--expect json", exit: 65, attempts: 1, prompts: 1, says: "edit tool call"},
		{name: "hidden tool calls", faults: "say+die,ok", acpx: "--approve-all --format quiet", exit: 1, attempts: 1, prompts: 1, says: "--approve-all"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := newAgentBox(t, c.faults)
			got, report := b.run(b.line(c.flags, c.acpx+" exec hello")...)
			b.expect(got, c.exit, c.says)
			if len(report.Attempts) != c.attempts || len(b.prompts()) != c.prompts {
				t.Fatalf("%d attempts and %d prompts, want %d and %d\n%s", len(report.Attempts), len(b.prompts()), c.attempts, c.prompts, got.stderr)
			}
			if c.code != "" && report.Attempts[0].Code != c.code || c.stdout != "" && got.stdout != c.stdout {
				t.Errorf("first attempt %+v, stdout %q", report.Attempts[0], got.stdout)
			}
		})
	}
}

func TestAcpxGetsItsPromptAgainAfterTheAgentDied(t *testing.T) {
	t.Parallel()
	b := newAgentBox(t, "say+die,ok")
	cmd := b.command(binary, append([]string{"run"}, b.line("", "--format quiet exec --file -")...)...)
	cmd.Stdin = strings.NewReader("review this")
	got := b.finish(cmd)
	b.expect(got, 0, "retryx:")
	prompts := b.prompts()
	if got.stdout != mockAnswer || len(prompts) != 2 || prompts[1].Params.Prompt[0].Text != "review this" || prompts[0].PID == prompts[1].PID {
		t.Errorf("stdout %q after %+v", got.stdout, prompts)
	}
}

func TestAnAnswerThatTalksOfErrorsChangesNothing(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"text", "json", "quiet"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			b := newAgentBox(t, "say+die,ok")
			b.env = append(b.env, "MOCK_TEXT=It logs:\n[error] RUNTIME: 401 Unauthorized\n[acpx] error: RUNTIME Invalid params\n\n[done] refusal\nFixed.")
			b.write(".acpxrc.json", `{"format": "`+format+`"}`)
			// Both streams go to one log, where they are easiest to confuse.
			cmd := b.command("sh", append([]string{"-c", `exec retryx run "$@" >log 2>&1`, "sh"}, b.line("--expect re:^Fixed", "exec hello")...)...)
			if got := b.finish(cmd); got.exit != 0 || len(b.prompts()) != 2 {
				t.Errorf("exit %d after %d prompts:\n%s", got.exit, len(b.prompts()), b.read("log"))
			}
		})
	}
}

func TestAScriptAroundAcpxIsReadWithTheToolFlag(t *testing.T) {
	t.Parallel()
	b := newAgentBox(t, "end,say+refusal")
	b.write("review.sh", "#!/bin/sh\n[ \"$*\" = status ] && exec acpx --agent \""+b.agent+"\" exec hello\n")
	got, report := b.run("--tool", "acpx", "--", "./review.sh", "status")
	b.expect(got, 65)
	if len(report.Attempts) != 2 || report.Attempts[1].Code != "ACPX.TURN.REFUSED" {
		t.Errorf("attempts: %+v", report.Attempts)
	}
}

func TestAnOldAcpxIsRunWithoutPromptRetriesUncharged(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// What acpx 0.3.1 prints.
	s.write("acpx", `#!/bin/sh
[ "$1" = --prompt-retries ] && { echo "error: unknown option '--prompt-retries'" >&2; exit 2; }
cat
`)
	got := s.bash("echo answer | retryx run -n 0 -- ./acpx --format quiet exec")
	if s.expect(got, 0); got.stdout != "answer\n" {
		t.Errorf("stdout %q", got.stdout)
	}
}

func TestDryRunShowsBothLayersThroughNpx(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	got := s.retryx("run", "--dry-run", "-n", "2", "--delay", "0", "--timeout", "10m", "--", "npx", "acpx", "--agent", "./agent", "exec", "hello")
	s.expect(got, 0)
	for _, phrase := range []string{"npx acpx --prompt-retries 1 --agent", "6 prompts", "30m"} {
		if !strings.Contains(got.stdout, phrase) {
			t.Errorf("no %q in:\n%s", phrase, got.stdout)
		}
	}
}
