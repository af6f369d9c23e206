package tool

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"retryx/internal/classify"
)

const geminiFormat = "-o --output-format"

var gemini = Tool{
	Names: "gemini",
	ValueFlags: geminiFormat + " -e --extensions -i --prompt-interactive -m --model -p --prompt --admin-policy " +
		"--allowed-mcp-server-names --allowed-tools --approval-mode --include-directories --policy --session-file --session-id",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.Auth, Code: "MODEL.ACCESS", Weight: classify.Weak, Exits: []int{41}},
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Weak, Exits: []int{42, 52}},
		{Class: classify.Rejected, Code: "MODEL.STOPPED", Weight: classify.Weak, Exits: []int{53}},
		{Class: classify.Local, Code: "LOCAL.DEPENDENCY", Weight: classify.Weak, Exits: []int{44}}, // no sandbox
	}},
	Defaults: agentDefaults,
	Target:   ownName,
	IsStep:   func(c Call) bool { return c.Scan().Has("-p --prompt") && !c.Scan().Has("-h --help -v --version") },
	Begin:    beginTurn,
	Agent: &Agent{
		isBareTurn: func(c Call) bool {
			return promptsBare(c, "extension extensions hook hooks mcp skill skills", "-i --prompt-interactive -l --list-extensions --list-sessions --acp")
		},
		model:        func(c Call) string { return cmp.Or(c.Scan().Value("-m --model"), c.getenv("GEMINI_MODEL")) },
		printsEvents: func(c Call) bool { return strings.HasSuffix(c.Scan().Value(geminiFormat), "json") },
		edits: editRules{
			flag: geminiEditFlag,
			settings: func(c Call, home string) []string {
				return []string{filepath.Join(home, ".gemini", "settings.json"), filepath.Join(c.Dir, ".gemini", "settings.json")}
			},
			allowing:      []string{`"auto_edit"`, `"run_shell_command`, `"write_file"`, `"replace"`},
			folderFlags:   "--include-directories",
			folderSetting: "includeDirectories",
			worktreeFlags: "-w --worktree",
		},
		output: outputRules{
			eventArgs:     geminiEventArgs,
			readEvent:     readGeminiEvent,
			errorOpenings: []string{"[API Error: ", "[ERROR] ", "Error when talking to Gemini API", "An unexpected critical error occurred"},
		},
	},
}

func geminiEventArgs(c Call) []string {
	if c.Scan().Has(geminiFormat) {
		return nil
	}
	return slices.Concat([]string{"--output-format", "stream-json"}, c.Args)
}

func geminiEditFlag(c Call) (flag string, decides bool) {
	args := c.agentArgs()
	mode := args.Value("--approval-mode")
	if mode == "yolo" || mode == "auto_edit" {
		return "--approval-mode " + mode, true
	}
	return firstFlag(args, "-y --yolo --allowed-tools --policy"), mode == "plan"
}

// geminiEvent is a line of stream-json, or else the one object of json, which has no Type.
type geminiEvent struct {
	Type, Role, Content, Status, Severity, Message string
	Response                                       *string
	Error                                          struct {
		Type, Message string
		// Code is an HTTP status or a name.
		Code json.RawMessage
	}
}

func readGeminiEvent(t *turn, object []byte) bool {
	switch event := decodeEvent[geminiEvent](object); event.Type {
	case "":
		if event.Response == nil && event.Error.Message == "" {
			return false
		}
		if event.endTurn(t); event.Response != nil {
			t.last = *event.Response
		}
	case "result":
		event.endTurn(t)
	case "message":
		if event.Role == "assistant" {
			_, _ = io.WriteString(t.answer, event.Content)
		}
	case "error":
		if event.Severity == "error" {
			t.failed, t.message = true, event.Message
		}
	case "init", "tool_use", "tool_result":
	default:
		return false
	}
	return true
}

func (e geminiEvent) endTurn(t *turn) {
	t.ended, t.failed = true, e.Status == "error" || e.Error.Message != ""
	t.message, t.detail = cmp.Or(e.Error.Message, t.message), e.Error.Type
	if len(e.Error.Code) > 0 {
		t.detail += " status: " + string(e.Error.Code)
	}
}
