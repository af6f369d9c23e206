package acpx

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// textOpening is the first line of the text format whenever acpx starts an agent.
const textOpening = "[client] initialize (running)"

var newline = []byte{'\n'}

// section is the kind of acpx's own block that the last line belonged to.
type section uint8

const (
	inAnswer section = iota
	inAgentRequest
	inError
	inThought
	inList
	inToolTitle
	inToolHead
	inToolBody
)

// textReader reads the text format. The answer is printed bare, and may
// imitate anything. acpx's own blocks begin with a [tag] after an empty line,
// and go on in lines of a fixed shape.
type textReader struct {
	turn    *turn
	section section
	// framed means that one of acpx's blocks has been seen.
	framed  bool
	atStart bool
	// gap is an empty line that is held back, as it may open a block.
	gap bool
	// verb is the first word of the current tool call's title, and running holds
	// that of each call yet to end. Only an ended call shows its kind, by which
	// time an agent may have rewritten the rest of the title.
	verb    string
	running []string
}

// route takes the beginning of a line, and says where the whole line goes.
func (t *textReader) route(head []byte) io.Writer {
	line := bytes.TrimSuffix(head, newline)
	mayOpen := t.gap || t.atStart
	if t.section == inToolHead && !hasPrefix(line, "  kind: ") {
		t.turn.tool("")
		t.section = inToolBody
	}
	t.atStart = false
	switch {
	case mayOpen && hasPrefix(line, "[") && t.open(string(line)):
		t.framed, t.gap = true, false
		return io.Discard
	case t.section == inToolTitle && len(line) > 0:
		t.gap = false
		t.readTitle(string(line))
		return io.Discard
	case !t.gap && t.continues(line):
		return io.Discard
	case t.gap:
		_, _ = t.turn.answer.Write(newline)
	}
	if t.gap = len(line) == 0; t.gap {
		return io.Discard
	}
	t.readAnswer(line)
	return &t.turn.answer
}

// readAnswer notes a line of the answer. After an error it may as well be more
// of the message, which it is if the turn then fails.
func (t *textReader) readAnswer(line []byte) {
	t.section = inAnswer
	// acpx's hints are guesses, and call a spent quota a rate limit.
	if !hasPrefix(line, "hint: ") {
		t.extendFault(line)
	}
}

func (t *textReader) extendFault(line []byte) {
	if fault := &t.turn.fault; fault.message != "" && len(fault.message) < headSize {
		fault.message += "\n" + string(line)
	}
}

// open reads the first line of a block, and reports whether it is one.
func (t *textReader) open(line string) bool {
	tag, rest, _ := strings.Cut(line, " ")
	method, isRequest := strings.CutSuffix(rest, " (running)")
	code, message, _ := strings.Cut(rest, ": ")
	switch {
	case tag == "[error]" && isCode(code):
		t.readError(message)
		return true
	case tag == "[client]" && isRequest && !strings.Contains(method, " "):
		t.readRequest(method)
	case tag == "[done]" && rest != "" && !strings.Contains(rest, " "):
		t.turn.finished, t.turn.stopReason, t.section = true, rest, inAnswer
	case tag == "[tool]":
		t.verb, _, _ = strings.Cut(strings.ToLower(rest), " ")
		t.readTitle(line)
	case tag == "[thinking]":
		t.section = inThought
	case line == "[plan]" || tag == "[permission]":
		t.section = inList
	default:
		return false
	}
	t.turn.connected, t.turn.fault = true, fault{}
	return true
}

func (t *textReader) readRequest(method string) {
	t.turn.call(method)
	t.turn.askedToChange = t.turn.askedToChange || method == "session/request_permission"
	t.section = inAnswer
	if agentCalls(method) {
		t.section = inAgentRequest
	}
}

// readError sets aside acpx's error replies to the agent, which are printed
// like the errors that end a turn.
func (t *textReader) readError(message string) {
	replies := []string{
		"Resource not found: file:", "Permission denied for ", "Path must be", "Path is outside",
		"Unknown terminal", `"Method not found"`, "EISDIR", "EACCES",
	}
	isReply := t.section == inAgentRequest && hasAnyPrefix(message, replies)
	t.section, t.turn.fault = inError, fault{}
	if !isReply {
		t.turn.fault.message = message
		t.turn.faults++
	}
}

// readTitle reads a line of a tool call's title. The last ends with its status.
func (t *textReader) readTitle(line string) {
	t.turn.usedTool = true
	switch status := line[strings.LastIndexByte(line, ' ')+1:]; {
	case status == "(completed)" || status == "(failed)":
		t.section = inToolHead
		if at := slices.Index(t.running, t.verb); at >= 0 {
			t.running = slices.Delete(t.running, at, at+1)
		}
	case (status == "(running)" || status == "(pending)") && len(t.running) < maxPending:
		t.section, t.running = inToolBody, append(t.running, t.verb)
	case len(line) < headSize-1 && len(t.running) < maxPending:
		t.section = inToolTitle
	default:
		t.section = inToolBody
		t.turn.tool("")
	}
}

// continues reads a further line of the current block, and reports whether it is one.
func (t *textReader) continues(line []byte) bool {
	switch t.section {
	case inToolHead:
		t.turn.tool(string(line[len("  kind: "):]))
		t.section = inToolBody
		return true
	case inToolBody:
		return hasPrefix(line, "    ") || hasPrefix(line, "  input: ") || hasPrefix(line, "  files: ") || hasPrefix(line, "  output:")
	case inThought:
		return hasPrefix(line, "           ")
	case inList:
		return hasPrefix(line, "  ")
	case inError:
		// A stack trace, or the rest of an indented JSON body.
		more := hasPrefix(line, "  ") || hasPrefix(line, "}")
		if more {
			t.extendFault(line)
		}
		return more || hasPrefix(line, "hint: ")
	default:
		return false
	}
}

// kindUnseen reports whether a tool call began that has not shown its kind.
func (t *textReader) kindUnseen() bool {
	return len(t.running) > 0 || t.section == inToolTitle || t.section == inToolHead
}

// isCode reports whether word looks like one of acpx's codes, such as NO_SESSION.
func isCode(word string) bool {
	return word != "" && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}
