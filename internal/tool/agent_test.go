package tool_test

import (
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"retryx/internal/classify"
	"retryx/internal/tool"
)

// The agents' output here is imitated from their documentation and source.
const (
	transcript = "--- FAIL: TestLogin (0.00s)\nmain.go:3:1: undefined: x\nERROR: Authentication failed\n"
	quoted     = `--- FAIL: TestLogin\nmain.go:3:1: undefined: x\nERROR: Authentication failed`

	claudeStart = `{"type":"system","subtype":"init"}` + "\n" +
		`{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"` + quoted + `"}]}}` + "\n"
	codexHeader = "OpenAI Codex v0.1\n--------\nsandbox: read-only\n--------\nuser\nfix the 401 Unauthorized\nexec\nmake test exited 1:\n" + transcript
	codexStart  = `{"type":"thread.started"}` + "\n" + `{"type":"item.completed","item":{"type":"command_execution","aggregated_output":"` + quoted + `"}}` + "\n"
	geminiStart = `{"type":"init"}` + "\n" + `{"type":"message","role":"user","content":"fix the 401"}` + "\n" +
		`{"type":"tool_result","status":"error","error":{"message":"` + quoted + `"}}` + "\n"
)

var noon = time.Date(2030, time.March, 4, 12, 0, 0, 0, time.UTC)

// readTurn feeds stdout to an agent's reader in pieces of a size.
func readTurn(line, stdout, stderr string, exitCode, piece int) (tool.Reading, string) {
	var answer strings.Builder
	attempt := tool.Identify(words(line), "").Begin(tool.Setup{Answer: &answer, MayRepeat: true})
	for rest := stdout; rest != ""; rest = rest[min(piece, len(rest)):] {
		_, _ = io.WriteString(attempt.Stdout, rest[:min(piece, len(rest))])
	}
	failure := classify.Failure{Profile: tool.Identify(words(line), "").Tool.Profile, ExitCode: exitCode, Stdout: []byte(stdout), Stderr: []byte(stderr), Now: noon}
	return attempt.Read(tool.End{Failure: failure}), answer.String()
}

func TestOnlyAnAgentsFinalErrorIsJudged(t *testing.T) {
	t.Parallel()
	const claudeJSON, codexJSON, geminiJSON = "claude -p --output-format stream-json", "codex exec --json", "gemini -p hi -o stream-json"
	for _, c := range []struct {
		line, stdout, stderr string
		exit                 int
		class                classify.Class
		limit                time.Duration
	}{
		{"claude -p", transcript + "API Error: 429 rate_limit_error\n", "", 1, classify.RateLimit, 0},
		{"claude -p", transcript + "Rate limit reached\n", "", 1, classify.RateLimit, 0},
		{"claude -p", transcript + "It went wrong\n", "", 1, classify.Unknown, 0},
		{"claude -p", "You've hit your session limit · resets 3pm (UTC)\n", "", 1, classify.RateLimit, 3 * time.Hour},
		{"claude -p", "You've hit your limit · resets 12:30pm (UTC)\n", "", 1, classify.RateLimit, 30 * time.Minute},
		{"claude -p", "You've hit your Opus limit · resets 11:55am (UTC)\n", "", 1, classify.RateLimit, time.Millisecond},
		{"claude -p", "Claude AI usage limit reached|1898866800\n", "", 0, classify.RateLimit, 3 * time.Hour},
		{"claude -p", "You've hit your limit\n", "", 1, classify.Rejected, 0},
		{"claude -p", "Invalid API key · Please run /login\n", "", 1, classify.Auth, 0},
		{"claude -p", "Error: Reached max turns (3)", "", 0, classify.Rejected, 0},
		{"claude -p", "", "error: unknown option '--nope'\n", 1, classify.InvalidRequest, 0},
		{"claude -p", "API Error: 529 means overload.\nRetry it.\n", "", 0, "", 0},
		{"claude -p", `{"type":"result","is_error":true}`, "", 0, "", 0},
		{"sh -c claude␣-p␣$FLAGS", `{"type":"result","is_error":true,"result":"Overloaded"}`, "", 0, classify.ServerError, 0},
		{claudeJSON, claudeStart + `{"type":"result","subtype":"success","is_error":true,"result":"API Error: 429"}`, "", 0, classify.RateLimit, 0},
		{claudeJSON, `[{"type":"system"},{"result":"It broke","is_error":true,"api_error_status":503,"type":"result"}]`, "", 1, classify.ServerError, 0},
		{claudeJSON, `{"type":"result","subtype":"error_max_turns","is_error":false}`, "", 0, classify.Rejected, 0},
		{claudeJSON, `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1898863200}}` + "\n" +
			`{"type":"result","is_error":true,"result":"You've hit your limit"}`, "", 1, classify.RateLimit, 2 * time.Hour},
		{claudeJSON, `{"type":"result","subtype":"success","result":"Half an","stop_reason":"max_tokens"}`, "", 0, classify.Rejected, 0},
		{claudeJSON, `{"type":"result","subtype":"success","result":"All","stop_reason":"end_turn"}`, "", 0, "", 0},
		{"claude -p", "You've hit your weekly limit · resets Tue 12:00am\n", "", 1, classify.RateLimit, 12 * time.Hour},
		{"codex exec", "", codexHeader + "ERROR: You've hit your usage limit. Try again in less than a minute.\n", 1, classify.RateLimit, time.Minute},
		{claudeJSON, claudeStart, "", 0, classify.MalformedOutput, 0},
		{claudeJSON, `{"type":"result","res`, "", 0, classify.MalformedOutput, 0},
		{claudeJSON, "a warning\n" + claudeStart + `{"type":"result","result":"` + quoted + `"}`, "", 0, "", 0},

		{"codex exec", "", codexHeader + "ERROR: exceeded retry limit, last status: 429 Too Many Requests\ntokens used\n401\n", 1, classify.RateLimit, 0},
		{"codex exec", "", codexHeader + "\x1b[31mERROR:\x1b[0m You've hit your usage limit. Try again at 3:00 PM.\n", 1, classify.RateLimit, 181 * time.Minute},
		{"codex exec", "", codexHeader + "codex\nIt is a 503 Service Unavailable.\n", 1, classify.Unknown, 0},
		{"codex exec", "", codexHeader + "ERROR: unexpected status 503\n", 0, classify.ServerError, 0},
		{"codex exec", "", codexHeader + "[2030-03-04T12:00:00] ERROR: It broke\n", 1, classify.Unknown, 0},
		{"codex exec", "done\n", codexHeader + "codex\ndone\n", 0, "", 0},
		{"codex exec", "", "Not inside a trusted directory and --skip-git-repo-check was not specified.\n", 1, classify.Rejected, 0},
		{codexJSON, codexStart + `{"type":"turn.failed","error":{"message":"Rate limit reached"}}`, "", 0, classify.RateLimit, 0},
		{codexJSON, codexStart + `{"type":"error","message":"Reconnecting... 1/5 (401)"}` + "\n" + `{"type":"turn.completed"}`, "", 0, "", 0},

		{"gemini -p hi", transcript, "Error executing tool: Authentication failed\n[API Error: Resource has been exhausted (Status: 429)]\n", 1, classify.RateLimit, 0},
		{"gemini hi", "", "[API Error: You have exhausted your capacity on this model. Your quota will reset after 4h2m.]\n", 1, classify.RateLimit, 242 * time.Minute},
		{"gemini -p hi", "", "Error when talking to Gemini API\n  status: 503\nAn unexpected critical error occurred:[object Object]\n", 1, classify.ServerError, 0},
		{"gemini -p hi", "", "Something about a login\n", 41, classify.Auth, 0},
		{"gemini -p hi -o json", "", "[ERROR] {\n  \"error\": {\n    \"message\": \"The model is overloaded.\",\n    \"code\": 503\n  }\n}\n", 247, classify.ServerError, 0},
		{"gemini -p hi -o json", "{\n  \"response\": \"401\",\n  \"error\": {\"message\": \"It broke\", \"code\": 429}\n}\n", "", 0, classify.RateLimit, 0},
		{geminiJSON, geminiStart + `{"type":"result","status":"error","error":{"message":"[API Error: 429 Too Many Requests]"}}`, "", 173, classify.RateLimit, 0},
		{geminiJSON, geminiStart + `{"type":"result","status":"success"}`, transcript, 0, "", 0},
	} {
		for _, piece := range []int{1, 7, 1 << 20} {
			reading, _ := readTurn(c.line, c.stdout, c.stderr, c.exit, piece)
			if got := reading.Finding; got.Class != c.class || got.UsageLimit != (c.limit > 0) || got.UsageLimit && got.RetryAfter != c.limit {
				t.Errorf("%s in pieces of %d:\n%s%s\ngot %+v, want %q and a limit of %v", c.line, piece, c.stdout, c.stderr, got, c.class, c.limit)
				break
			}
		}
	}
}

func TestClaudesOwnMessageIsNoAnswerWhateverTheExitCode(t *testing.T) {
	t.Parallel()
	for _, message := range []string{
		"5-hour limit reached ∙ resets 6pm", "Weekly limit reached ∙ resets Jan 7, 9am", "Opus weekly limit reached ∙ resets Mon 9am",
		"Session limit reached ∙ resets 8pm", "Claude usage limit reached. Your limit will reset at 5pm (Etc/GMT+5).",
		"You've hit your limit", "You're out of extra usage · resets 3pm", "Credit balance is too low", "Prompt is too long",
		"Request timed out", "Not logged in · Please run /login", "API Error: 529 Overloaded",
	} {
		want, _ := readTurn("claude -p", message+"\n", "", 1, 7)
		if got, _ := readTurn("claude -p", message+"\n", "", 0, 7); got.Finding != want.Finding || got.Finding.Class == classify.Unknown {
			t.Errorf("%q gives %+v, and with exit 1 %+v", message, got.Finding, want.Finding)
		}
	}
	for _, answer := range []string{
		"You've hit your limit of 5 items; this is the message users see.", "You've hit your stride", "Speed limit reached",
		"Request timed out means that the server was slow.", "Execution errors are logged.", "Weekly limit reached is the banner's text.",
	} {
		if got, _ := readTurn("claude -p", answer+"\n", "", 0, 7); got.Finding.Failed() {
			t.Errorf("%q gives %+v", answer, got.Finding)
		}
	}
}

func TestAnAgentsAnswerIsTakenOutOfItsFormat(t *testing.T) {
	t.Parallel()
	const want = `{"a":1}`
	for _, c := range [][2]string{
		{"claude -p", want},
		{"sh -c claude␣-p␣$PROMPT", want},
		{"claude -p --output-format=json", want},
		{"claude -p --output-format=json", `{"type":"result","result":"{\"a\":1}"}`},
		{"claude -p --output-format=json", `{"type":"result","result":"Done.","structured_output":{"a":1}}`},
		{"codex e --json", `{"type":"item.completed","item":{"type":"agent_message","text":"Looking"}}` + "\n" + codexStart +
			`{"type":"item.completed","item":{"type":"agent_message","text":"{\"a\":1}"}}` + "\n" + `{"type":"turn.completed"}`},
		{"gemini -p hi -o json", "Loaded cached credentials.\n{\n  \"response\": \"{\\\"a\\\":1}\"\n}"},
		{"gemini -p hi -o stream-json", geminiStart + `{"type":"message","role":"assistant","content":"{\"a\""}` + "\n" +
			`{"type":"message","role":"assistant","content":":1}"}` + "\n" + `{"type":"result","status":"success"}`},
	} {
		if reading, got := readTurn(c[0], c[1], "", 0, 3); got != want || reading.Finding.Failed() {
			t.Errorf("%s: %q gives %q and %+v", c[0], c[1], got, reading.Finding)
		}
	}
}

func TestAgentCommandLines(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, c := range []struct {
		line, model, asked string
		step, mayEdit      bool
	}{
		{"claude -p hi --model Opus", "opus", "claude --output-format stream-json --verbose -p hi --model Opus", true, false},
		{"env ANTHROPIC_MODEL=haiku claude -p --output-format text", "haiku", "", true, false},
		{"claude --print --output-format json --allowedTools Read Bash(git:*)", "default", "", true, true},
		{"claude -p --output-format json --allowedTools Read,Grep", "default", "", true, false},
		{"claude --output-format json --permission-mode acceptEdits", "default", "", false, true},
		{"claude mcp list", "", "", false, false},
		{"codex -m o3 exec --full-auto hi", "o3", "codex -m o3 exec --json --full-auto hi", true, true},
		{"codex exec --json -c model=o3 -s read-only", "o3", "", true, false},
		{"codex exec --json -c sandbox_mode=workspace-write", "default", "", true, true},
		{"codex login", "", "", false, false},
		{"npx gemini -y -p hi", "default", "npx gemini --output-format stream-json -y -p hi", true, true},
		{"gemini -i hi", "", "", false, false},
		{"acpx --model m codex exec hi", "m", "acpx --format json --model m codex exec hi", true, false},
	} {
		call := tool.Identify(words(c.line), t.TempDir())
		attempt := call.Begin(tool.Setup{WholeFormat: true, DryRun: true})
		if asked := strings.Join(attempt.Argv, " "); string(call.Model()) != c.model || asked != c.asked || call.IsStep() != c.step || call.MayEdit() != c.mayEdit {
			t.Errorf("%s: model %q, run as %q, step %v, may edit %v", c.line, call.Model(), asked, call.IsStep(), call.MayEdit())
		}
	}
}

// Not parallel, since it measures the whole process's memory.
func TestAHugeEventIsPassedOverInBoundedMemory(t *testing.T) {
	var answer strings.Builder
	attempt := tool.Identify(words("claude -p --output-format stream-json"), "").Begin(tool.Setup{Answer: &answer, MayRepeat: true})
	_, _ = io.WriteString(attempt.Stdout, claudeStart+`{"type":"user","text":"`)
	chunk := []byte(strings.Repeat("x", 1<<20))
	for range 128 {
		_, _ = attempt.Stdout.Write(chunk)
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	_, _ = io.WriteString(attempt.Stdout, "\"}\n"+`{"type":"result","result":"done"}`)
	if found := attempt.Read(tool.End{}).Finding; found.Failed() || answer.String() != "done" || memory.HeapAlloc > 64<<20 {
		t.Errorf("%+v, answer %q, with %d bytes in use", found, answer.String(), memory.HeapAlloc)
	}
}
