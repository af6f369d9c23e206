package tool

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retryx/internal/command"
)

const (
	codexValueFlags = "-a --ask-for-approval -c --config -C --cd -i --image -m --model -o --output-last-message -p --profile " +
		"-s --sandbox --add-dir --color --disable --enable --local-provider --output-schema"
	codexJSON = "--json --experimental-json"
)

var codex = Tool{
	Names:      "codex",
	ValueFlags: codexValueFlags,
	Defaults:   agentDefaults,
	Target:     ownName,
	WorkDir:    func(c Call) string { return c.Scan().Value("-C --cd") },
	IsStep: func(c Call) bool {
		return command.Words("exec e").Has(c.Scan().Operand(0)) && !c.Scan().Has("-h --help -V --version")
	},
	Begin: beginTurn,
	Agent: &Agent{
		model:        func(c Call) string { return cmp.Or(c.Scan().Value("-m --model"), codexOverride(c.Scan(), "model")) },
		printsEvents: func(c Call) bool { return c.Scan().Has(codexJSON) },
		edits: editRules{
			flag: codexEditFlag,
			settings: func(c Call, home string) []string {
				return []string{filepath.Join(cmp.Or(c.getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml")}
			},
			allowing:      []string{"workspace-write", "danger-full-access"},
			folderFlags:   "--add-dir",
			folderSetting: "writable_roots",
			outputFlags:   "-o --output-last-message",
		},
		output: outputRules{
			eventArgs:     codexEventArgs,
			readEvent:     readCodexEvent,
			errorOpenings: []string{"ERROR: ", "Error: ", "stream error: ", "■ "},
			lastSection:   codexLastSection,
			// It drops the seconds from the time of a reset.
			lateReset: time.Minute,
		},
	},
}

func codexEventArgs(c Call) []string {
	if c.Scan().Has(codexJSON) {
		return nil
	}
	verb := len(c.Args) - len(command.ScanLeading(c.Args, codexValueFlags).Operands)
	return slices.Insert(slices.Clone(c.Args), verb+1, "--json")
}

// codexOverride returns the value that -c gives a setting.
func codexOverride(args command.Arguments, name string) (value string) {
	for _, pair := range args.Values("-c --config") {
		if key, given, _ := strings.Cut(pair, "="); strings.TrimSpace(key) == name {
			value = strings.Trim(given, `"' `)
		}
	}
	return value
}

func codexEditFlag(c Call) (flag string, decides bool) {
	args := c.agentArgs()
	flag = firstFlag(args, "--full-auto --dangerously-bypass-approvals-and-sandbox --yolo")
	sandbox := cmp.Or(args.Value("-s --sandbox"), codexOverride(args, "sandbox_mode"))
	if flag == "" && sandbox != "" && sandbox != "read-only" {
		flag = "a sandbox that allows writing"
	}
	return flag, sandbox != ""
}

// codexLastSection keeps what follows the last heading of the transcript that it prints on stderr.
func codexLastSection(lines []string) (section []string, inTranscript bool) {
	if at := slices.IndexFunc(lines[max(0, len(lines)-3):], func(line string) bool { return strings.HasPrefix(line, "tokens used") }); at >= 0 {
		lines = lines[:max(0, len(lines)-3)+at]
	}
	for at, line := range slices.Backward(lines) {
		if command.Words("user thinking exec codex").Has(line) {
			return lines[at+1:], true
		}
	}
	return lines, false
}

type codexEvent struct {
	Type, Message string
	Error         struct{ Message string }
	Item          struct{ Type, Text string }
}

func readCodexEvent(t *turn, object []byte) bool {
	event := decodeEvent[codexEvent](object)
	switch event.Type {
	case "error":
		t.failed, t.message = true, event.Message
	case "turn.failed":
		t.ended, t.failed, t.message = true, true, cmp.Or(event.Error.Message, t.message)
	case "turn.completed":
		t.ended, t.failed = true, false
	case "item.started", "item.updated", "item.completed":
		// It has got over any error, as when it reconnects.
		t.failed = t.failed && (t.ended || event.Item.Type == "error")
	case "thread.started", "turn.started":
	default:
		return false
	}
	switch event.Item.Type {
	case "agent_message":
		t.last = event.Item.Text
	case "file_change":
		t.edit = editSeen
	}
	return true
}
