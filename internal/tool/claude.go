package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"retryx/internal/command"
)

var claude = Tool{
	Names: "claude",
	ValueFlags: "--add-dir --agent --agents --allowedTools --allowed-tools --append-system-prompt --append-system-prompt-file " +
		"--betas --debug-file --disallowedTools --disallowed-tools --effort --fallback-model --file --input-format --json-schema " +
		"--max-budget-usd --max-turns --mcp-config --model --output-format --permission-mode --permission-prompt-tool " +
		"--plugin-dir --session-id --setting-sources --settings --system-prompt --system-prompt-file --tools",
	Defaults: agentDefaults,
	Target:   ownName,
	IsStep:   claudePrints,
	Begin:    beginTurn,
	Agent: &Agent{
		isBareTurn: func(c Call) bool {
			return promptsBare(c, "agents auth config doctor install mcp plugin plugins setup-token update upgrade", "")
		},
		model:        func(c Call) string { return cmp.Or(c.Scan().Value("--model"), c.getenv("ANTHROPIC_MODEL")) },
		printsEvents: func(c Call) bool { return strings.HasSuffix(c.Scan().Value("--output-format"), "json") },
		edits: editRules{
			flag:          claudeEditFlag,
			settings:      claudeSettings,
			allowing:      []string{`"acceptEdits"`, `"bypassPermissions"`, `"Edit`, `"Write`, `"Bash`},
			folderFlags:   "--add-dir",
			folderSetting: "additionalDirectories",
			worktreeFlags: "-w --worktree",
		},
		output: outputRules{
			eventArgs:     claudeEventArgs,
			readEvent:     readClaudeEvent,
			errorOpenings: []string{"API Error"},
			answerErrors: []string{
				"API Error: ", "API Error (", "Claude AI usage limit reached", "You've hit your ", "You're out of extra usage",
				"Execution error", "Error: Reached max turns", "Error: Exceeded USD budget", "Invalid API key · ", "Not logged in · ",
			},
			isOwnMessage: isClaudeMessage,
		},
	},
}

// claudePrints leaves out streamed input, which is a dialogue with another program.
func claudePrints(c Call) bool {
	args := c.Scan()
	return args.Has("-p --print") && !args.Has("-h --help -v --version") && args.Value("--input-format") != "stream-json"
}

func claudeEventArgs(c Call) []string {
	if c.Scan().Has("--output-format") {
		return nil
	}
	// It refuses to print this format without --verbose.
	return slices.Concat([]string{"--output-format", "stream-json", "--verbose"}, c.Args)
}

func claudeSettings(c Call, home string) []string {
	return append(c.agentArgs().Values("--settings"),
		filepath.Join(cmp.Or(c.getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json"),
		filepath.Join(c.Dir, ".claude", "settings.json"), filepath.Join(c.Dir, ".claude", "settings.local.json"))
}

// isClaudeMessage matches a whole line, since an answer may begin with the same words.
func isClaudeMessage(line string) bool {
	const (
		allowance = `(?i:(claude|ai|usage|\d+-hour|session|daily|weekly|monthly|spend|opus|sonnet|haiku) )`
		limit     = `(You['’]ve (hit|reached) your ` + allowance + `*limit|You['’]re out of extra usage|` + allowance + `+limit reached)`
		fixed     = `Credit balance is too low|Prompt is too long|Request timed out|Execution error`
		advice    = ` [·∙•] .+`
	)
	matches, _ := regexp.MatchString(`^(`+limit+`(\.|\|\d+|\. Your limit will reset .+|`+advice+`)?|(`+fixed+`)(`+advice+`)?`+
		`|(Invalid API key|Not logged in|OAuth token [a-z ]+)`+advice+
		`|API Error(: | \().+|Error: (Reached max turns|Exceeded USD budget)( \(.+\))?)$`, strings.TrimSpace(line))
	return matches
}

// claudeReaders are the tools that change nothing.
const claudeReaders command.Words = "Read Grep Glob LS WebFetch WebSearch TodoWrite ToolSearch StructuredOutput"

func claudeEditFlag(c Call) (flag string, decides bool) {
	args := c.agentArgs()
	mode := args.Value("--permission-mode")
	switch flag = firstFlag(args, "--dangerously-skip-permissions --permission-prompt-tool --settings"); {
	case mode == "plan", flag != "":
		return flag, true
	case command.Words("acceptEdits bypassPermissions auto").Has(mode):
		return "--permission-mode " + mode, true
	}
	// The list may go on in further words, which are then among the operands.
	const lists = "--allowedTools --allowed-tools"
	changes := func(rule string) bool {
		name, _, _ := strings.Cut(strings.TrimSpace(rule), "(")
		return command.Words("Edit MultiEdit Write NotebookEdit Bash PowerShell *").Has(name) || strings.HasPrefix(name, "mcp__")
	}
	rules := strings.Fields(strings.ReplaceAll(strings.Join(args.Values(lists), " "), ",", " "))
	if slices.ContainsFunc(slices.Concat(rules, args.Operands), changes) {
		return firstFlag(args, lists), false
	}
	return "", false
}

type claudeEvent struct {
	Type, Subtype, Result string
	IsError               bool `json:"is_error"`
	Errors                []string
	StopReason            string          `json:"stop_reason"`
	Status                int             `json:"api_error_status"`
	Structured            json.RawMessage `json:"structured_output"`
	Message               struct{ Content []struct{ Type, Name string } }
	Limit                 struct {
		Status         string
		ResetsAt       int64
		IsUsingOverage bool
	} `json:"rate_limit_info"`
}

func readClaudeEvent(t *turn, object []byte) bool {
	switch event := decodeEvent[claudeEvent](object); event.Type {
	case "result":
		event.endTurn(t)
	case "rate_limit_event":
		if t.resetsAt = 0; event.Limit.Status == "rejected" && !event.Limit.IsUsingOverage {
			t.resetsAt = event.Limit.ResetsAt
		}
	case "assistant":
		for _, block := range event.Message.Content {
			if block.Type == "tool_use" && !claudeReaders.Has(block.Name) {
				t.edit = editSeen
			}
		}
	case "system", "user", "stream_event":
	default:
		return false
	}
	return true
}

// endTurn trusts neither field alone: an API error has the subtype "success",
// and some versions clear is_error on a turn that was cut at its limit.
func (e claudeEvent) endTurn(t *turn) {
	t.ended, t.failed, t.last = true, e.IsError || strings.HasPrefix(e.Subtype, "error"), e.Result
	if len(e.Structured) > 0 && string(e.Structured) != "null" {
		t.last = string(e.Structured)
	}
	if t.outOfTokens = !t.failed && e.StopReason == "max_tokens"; !t.failed {
		return
	}
	// Its list holds every error of the session.
	if t.message, t.detail, t.last = e.Result, e.Subtype, ""; len(e.Errors) > 0 {
		t.message = cmp.Or(e.Result, e.Errors[len(e.Errors)-1])
	}
	if e.Status != 0 {
		t.detail = fmt.Sprint("HTTP ", e.Status)
	}
}
