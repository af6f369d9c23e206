package acpx

import (
	"cmp"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"retryx/internal/classify"
)

const (
	opening = textOpening + "\n\n[client] session/new (running)\n"
	prompt  = `{"jsonrpc":"2.0","id":2,"method":"session/prompt","params":{}}` + "\n"
	endTurn = `{"jsonrpc":"2.0","id":2,"result":{"stopReason":"end_turn"}}` + "\n"
)

func update(body string) string {
	return `{"jsonrpc":"2.0","method":"session/update","params":{"update":{` + body + "}}}\n"
}

func says(text string) string {
	return update(`"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"` + text + `"}`)
}

func TestOutcomesThatTheScriptedAgentCannotCause(t *testing.T) {
	t.Parallel()
	const exec, session, script = "acpx exec hi", "acpx prompt hi", "./review.sh"
	for name, c := range map[string]struct {
		line, stdout, stderr string
		exit                 int
		code                 classify.Code
		hazard               bool
	}{
		"a reply to the agent bears the prompt's id": {
			line: exec, exit: 1, code: agentDied.code,
			stdout: prompt + `{"id":2,"method":"fs/read_text_file"}` + "\n" + `{"id":2,"error":{"code":-32603,"message":"401 Unauthorized"}}` + "\n",
		},
		"history is replayed before the prompt": {
			line: "acpx --format json prompt hi", code: noAnswer.code,
			stdout: says("old") + update(`"sessionUpdate":"tool_call","kind":"edit"`) + prompt + endTurn,
		},
		"a tool call changes its kind": {
			line: exec, hazard: true,
			stdout: prompt + update(`"sessionUpdate":"tool_call","kind":"read"`) + update(`"kind":"delete","sessionUpdate":"tool_call_update"`) + endTurn,
		},
		"a tool call has no kind":            {line: exec, stdout: opening + "\n[tool] deploy (completed)\n\n[done] end_turn\n", hazard: true},
		"a read ends while an edit runs":     {line: exec, stdout: opening + "\n[tool] Edit a (running)\n\n[tool] Read b (completed)\n  kind: read\n", exit: 1, code: agentDied.code, hazard: true},
		"a connected session has no opening": {line: session, stdout: "No.\n\n[done] refusal\n", code: refused.code},
		"an error quoted in the answer":      {line: exec, stdout: opening + "It says\n[error] RUNTIME: 401 Unauthorized\n", exit: 1, code: agentDied.code},
		"the session's queue is full":        {line: session, stdout: "[error] RUNTIME: Queue owner is overloaded (16/16 queued)\n", exit: 1, code: sessionBusy.code},
		"the session's process died": {
			line: session, exit: 1, code: sessionLostTurn.code, hazard: true,
			stderr: "Queue owner disconnected before prompt completion; outcome unknown\n",
		},
		"a session's client died in silence": {line: session, stdout: prompt, exit: 1, code: agentDied.code, hazard: true},
		"an agent that never started changed nothing": {
			line: "acpx --approve-all --format quiet exec hi", exit: 1, code: agentWontStart.code,
			stderr: "[acpx] error: RUNTIME AGENT_STARTUP_FAILED ACP agent exited before initialize completed (exit=1, signal=null)\n",
		},
		"auth is known only by its detail code": {line: exec, stderr: "[acpx] error: RUNTIME AUTH_REQUIRED Who are you?\n", exit: 1, code: authRequired.code},
		"a script prints first":                 {line: script, stdout: "Reviewing\n" + opening + "\n[done] refusal\n", code: refused.code},
		"a script swallows the exit code":       {line: script, stdout: "Reviewing\n" + prompt + says("half"), code: agentDied.code},
		"status prints nothing":                 {line: "acpx status"},
		"history shows an old refusal":          {line: "acpx sessions read", stdout: opening + "\n[done] refusal\n"},
		"a flow times out":                      {line: "acpx flow run x.ts", exit: 3, code: timedOut.code, hazard: true},
	} {
		got, _ := run{Argv: words(c.line), Stdout: c.stdout, Stderr: c.stderr, Exit: c.exit}.judge(5)
		if got.Finding.Code != c.code || (got.Hazard+got.Allowed != "") != c.hazard {
			t.Errorf("%s: got %+v, want %q and hazard %v", name, got, c.code, c.hazard)
		}
	}
}

func TestFailuresAroundAcpxAreJudgedByStderr(t *testing.T) {
	t.Parallel()
	for _, r := range []run{
		{ID: "npx is offline", Argv: words("npx acpx --approve-all exec hi"), Stderr: "npm error code ECONNRESET\n", Exit: 1, Class: classify.Network},
		{ID: "a script fails after the turn", Argv: words("./review.sh"), Stdout: prompt + says("503") + endTurn, Stderr: "no findings\n", Exit: 1, Class: classify.Unknown},
		{ID: "not a turn", Argv: words("acpx sessions show"), Stderr: "No cwd session\n", Exit: 1, Class: classify.Unknown},
	} {
		r.check(t, 64)
	}
}

func TestTheAnswerIsDecoded(t *testing.T) {
	t.Parallel()
	for stdout, want := range map[string]string{
		prompt + says(`a\n\"b\" `) + says(`\ud83d\ude00`) + endTurn:                                         "a\n\"b\" 😀",
		prompt + update(`"content":{"text":"sorted"},"sessionUpdate":"agent_message_chunk"`) + endTurn:      "sorted",
		prompt + update(`"sessionUpdate":"tool_call","content":[{"text":"output"}]`) + says("x"):            "x",
		opening + "one\n\n[1] two\n\n[tool] Read a (completed)\n  kind: read\n  three\n\n[done] end_turn\n": "one\n\n[1] two\n  three\n",
	} {
		if _, got := (run{Argv: words("acpx exec hi"), Stdout: stdout}).judge(3); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAProvidersWaitAndTheUsersRulesApply(t *testing.T) {
	t.Parallel()
	failed := func(message string, rules ...classify.UserRule) classify.Finding {
		got, _ := run{Argv: words("acpx exec hi"), Stdout: opening + "warming up\n\n[error] RUNTIME: " + message + "\n", Exit: 1}.judge(64, rules...)
		return got.Finding
	}
	if got := failed("429 Too Many Requests. Please try again in 20s."); got.RetryAfter != 20*time.Second {
		t.Errorf("the wait was lost: %+v", got)
	}
	rule := classify.UserRule{Match: regexp.MustCompile("warming up"), Class: classify.ServerError, Code: "OURS"}
	for message, want := range map[string]classify.Code{"warming up": "OURS", "Invalid params: warming up": "OURS", "odd": agentError.code} {
		if got := failed(message, rule); got.Code != want {
			t.Errorf("%s: got %+v, want %s", message, got, want)
		}
	}
}

func TestCutShort(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ line, stdout, want string }{
		{"acpx exec hi", opening + "Looking", ""},
		{"acpx exec hi", opening + "\n[tool] rm -r build (run", "began a tool call"},
		{"acpx exec hi", prompt + `{"method":"session/update","params":{"update":{"sessionUpdate":"tool_call","kind":"edit","rawInput":"cut`, "edit tool call"},
		{"acpx --approve-all --format quiet exec hi", "", "--approve-all"},
		{"acpx prompt hi", "", "is unknown"},
		{"./review.sh", "", "is unknown"},
		{"./review.sh", opening, ""},
		{"acpx status", "", ""},
	} {
		reader := parse(c.line).NewReader(nil)
		_, _ = io.WriteString(reader, c.stdout)
		if got := cmp.Or(reader.CutShort()); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s after %q: got %q, want %q", c.line, c.stdout, got, c.want)
		}
	}
}

// Not parallel, since it counts the whole process's allocations.
func TestMemoryDoesNotGrowWithTheTranscript(t *testing.T) {
	const blocks, allowed = 32, 1 << 20
	edit := update(`"sessionUpdate":"tool_call","kind":"edit"`)
	for name, c := range map[string]struct{ before, unit, after string }{
		"json lines":    {prompt, says("word"), edit + endTurn},
		"one json line": {prompt + strings.TrimSuffix(says(""), "\"}}}}\n"), `word\n`, "\"}}}}\n" + edit + endTurn},
		"text lines":    {opening, "word\n\n", "\n[tool] Edit (completed)\n  kind: edit\n\n[done] end_turn\n"},
		"one text line": {opening, "word ", "\n\n[tool] Edit (completed)\n  kind: edit\n\n[done] end_turn\n"},
	} {
		block := []byte(strings.Repeat(c.unit, 1<<20/len(c.unit)))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		reader := parse("acpx exec hi").NewReader(nil)
		_, _ = io.WriteString(reader, c.before)
		for range blocks {
			_, _ = reader.Write(block)
		}
		_, _ = io.WriteString(reader, c.after)
		got := reader.Outcome(classify.Failure{}, nil)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > allowed || got.Finding.Failed() || got.Hazard == "" {
			t.Errorf("%s: allocated %d bytes, and found %+v", name, used, got)
		}
	}
}

func TestTheManualListsEveryCode(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../docs/acpx.md")
	if err != nil {
		t.Fatal(err)
	}
	listed := map[classify.Code]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(ACPX[A-Z_.]+)`").FindAllSubmatch(manual, -1) {
		listed[classify.Code(row[1])] = true
	}
	for _, code := range Codes() {
		if !listed[code] {
			t.Errorf("%s is missing", code)
		}
		delete(listed, code)
	}
	if len(listed) > 0 {
		t.Errorf("no such codes: %v", listed)
	}
}
