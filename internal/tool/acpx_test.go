package tool_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retryx/internal/tool"
)

// words splits a command line at spaces. An underscore stands for a space inside a word.
func acpxCall(line, dir string) tool.Call {
	return tool.Identify(words(strings.ReplaceAll(line, "_", "␣")), dir).As("acpx")
}

// acpxArgv returns the command line as it is run with so many retries inside acpx.
func acpxArgv(call tool.Call, retries int) string {
	if argv := call.Begin(tool.Setup{PromptRetries: retries}).Argv; argv != nil {
		return strings.Join(argv, " ")
	}
	return strings.Join(call.Argv, " ")
}

func TestAcpxCommandLines(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		line, agent, subcommand string
		turn                    bool
	}{
		{"acpx claude exec hi", "claude", "exec", true},
		{"acpx exec hi", "codex", "exec", true},
		{"acpx --format json --model exec claude fix the tests", "claude", "prompt", true},
		{"acpx claude -s status fix it", "claude", "prompt", true},
		{"acpx claude check status", "claude", "prompt", true},
		{"acpx claude -- status", "claude", "prompt", true},
		{"acpx claude explain --no-wait", "claude", "prompt", true},
		{"acpx claude exec -- --help", "claude", "exec", true},
		{"acpx claude config", "claude", "prompt", true},
		{"acpx the_password_is_hunter2", "", "prompt", true},
		{"acpx --agent ./mock-agent claude", "mock-agent", "prompt", true},
		{"acpx --agent=./bin/Agent.js exec hi", "agent", "exec", true},
		{"acpx --agent node_--require_x_/srv/mock.js_--key_hunter2 exec hi", "mock", "exec", true},
		{"acpx --agent env_KEY=hunter2_npx_-y_@scope/my-acp@1.2 exec hi", "my-acp", "exec", true},
		{"acpx --agent uv_run_python_-m_helper exec hi", "helper", "exec", true},
		{"acpx --agent node_-e_hunter2 exec hi", "node", "exec", true},
		{"acpx claude --no-wait hi", "claude", "prompt", false},
		{"acpx claude prompt hi --no-wait", "claude", "prompt", false},
		{"acpx claude sessions new", "claude", "sessions", false},
		{"acpx claude -s api status", "claude", "status", false},
		{"acpx cancel", "codex", "cancel", false},
		{"acpx compare claude codex hi", "", "compare", false},
		{"acpx flow run x.ts", "", "flow", false},
		{"acpx --version", "", "", false},
		{"acpx claude exec --help", "", "", false},
		{"sh -c acpx_claude_exec_$PROMPT", "claude", "exec", true},
		{"sh -c acpx_$FLAGS_claude_exec_hi", "", "", true},
		{"./review.sh status --no-wait", "", "", true},
	} {
		call := acpxCall(c.line, "")
		turn := call.Begin(tool.Setup{}).Prompts > 0
		if string(call.Target()) != c.agent || call.Subcommand() != c.subcommand || turn != c.turn {
			t.Errorf("%s: agent %q, subcommand %q, turn %v", c.line, call.Target(), call.Subcommand(), turn)
		}
	}
}

func TestWithPromptRetries(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"acpx claude exec hi":                      "acpx --prompt-retries 2 claude exec hi",
		"env A=b npx -y acpx@latest exec hi":       "env A=b npx -y acpx@latest --prompt-retries 2 exec hi",
		"npm exec acpx -- claude hi":               "npm exec acpx -- --prompt-retries 2 claude hi",
		"acpx claude explain --prompt-retries 1":   "acpx --prompt-retries 2 claude explain --prompt-retries 1",
		"acpx --model --prompt-retries claude hi":  "acpx --prompt-retries 2 --model --prompt-retries claude hi",
		"acpx --prompt-retries 0 claude exec hi":   "",
		"acpx --prompt-retries=3 claude exec hi":   "",
		"acpx claude sessions new":                 "",
		"acpx neither-built-in-nor-set-up exec hi": "",
		"sh -c acpx_claude_exec_hi":                "",
		"./review.sh claude exec hi":               "",
	} {
		if want == "" {
			want = line
		}
		if got := acpxArgv(acpxCall(line, ""), 2); got != strings.ReplaceAll(want, "_", " ") {
			t.Errorf("%s became %q", line, got)
		}
		if got := acpxArgv(acpxCall(line, ""), 0); got != strings.ReplaceAll(line, "_", " ") {
			t.Errorf("with no retries, %s became %q", line, got)
		}
	}
}

func TestTheLastOwnPromptRetriesCounts(t *testing.T) {
	t.Parallel()
	if got := acpxCall("acpx --prompt-retries 1 --prompt-retries=4 exec hi", "").Begin(tool.Setup{PromptRetries: 1}).Prompts; got != 5 {
		t.Errorf("got %d prompts", got)
	}
}

func TestCancelArgv(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"acpx claude hi": "acpx claude cancel",
		"npx acpx --approve-all --cwd=app claude -s api hi": "npx acpx --cwd app claude cancel --session api",
		"acpx --agent node_a.js prompt hi -sapi":            "acpx --agent node_a.js cancel --session api",
		"acpx claude exec hi":                               "",
		"acpx claude --no-wait hi":                          "",
		"acpx claude status":                                "",
		"sh -c acpx_claude_hi":                              "",
	} {
		if got := acpxCall(line, "").Begin(tool.Setup{}).Cancel; !slices.Equal(got, acpxCall(want, "").Argv) {
			t.Errorf("%s is cancelled by %q", line, got)
		}
	}
}

func TestAcpxConfigChangesWhatACommandMeans(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	settings := `{"defaultAgent": "ours", "defaultPermissions": "approve-all", "agents": {"ours": {"argv": ["./ours"]}}}`
	if err := os.WriteFile(filepath.Join(dir, ".acpxrc.json"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	in := func(line string) tool.Call { return acpxCall(line, dir) }
	hazardOf := func(line string) string { return in(line).Begin(tool.Setup{}).Read(tool.End{Stopped: true}).Hazard }
	if agent := in("acpx exec hi").Target(); agent != "ours" {
		t.Errorf("the default agent is %q", agent)
	}
	if argv := acpxArgv(in("acpx ours hi"), 1); !strings.Contains(argv, "--prompt-retries") {
		t.Errorf("a configured agent got %q", argv)
	}
	if hazardOf("acpx --format quiet exec hi") == "" {
		t.Error("approve-all in the config went unnoticed")
	}
	for _, line := range []string{"acpx --deny-all --format quiet exec hi", "acpx --cwd elsewhere --format quiet exec hi"} {
		if hazard := hazardOf(line); hazard != "" {
			t.Errorf("%s: %s", line, hazard)
		}
	}
}
