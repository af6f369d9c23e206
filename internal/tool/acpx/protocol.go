package acpx

import (
	"bytes"
	"io"
	"slices"

	"retryx/internal/command"
	"retryx/internal/jsonscan"
)

const (
	// maxUnsorted bounds the text that waits to be told whether it is the answer.
	maxUnsorted = 4 << 20
	// maxPending bounds the requests, or the tool calls, that are followed at once.
	maxPending = 256
)

// message holds the fields of one JSON-RPC line that bear on the outcome.
type message struct {
	id, method, update, toolKind, stopReason clipped
	errorCode, errorText, errorData          clipped
	isResult, isError                        bool
	// unsorted is text that came before the kind of its update, as it does from
	// an agent that sorts its keys.
	unsorted []byte
}

// protocolReader reads the json format: the protocol's messages in both
// directions, one a line.
type protocolReader struct {
	turn    *turn
	scanner jsonscan.Scanner
	line    message
	text    io.Writer

	prompted bool
	promptID string
	// agentIDs are the agent's open requests. Each side numbers its own, so a
	// reply to one of these can bear the id of the prompt.
	agentIDs []string
}

func opensProtocol(head []byte) bool {
	_, rest, _ := bytes.Cut(head, []byte(`,"id":`))
	rest = bytes.TrimLeft(rest, "0123456789")
	return bytes.HasPrefix(head, []byte(`{"jsonrpc":"2.0","id":`)) &&
		(hasPrefix(rest, `,"method":"initialize"`) || hasPrefix(rest, `,"method":"session/`) || hasPrefix(rest, `null,"error":`))
}

func (p *protocolReader) start(t *turn) {
	p.turn, p.text, p.scanner.Select = t, writerFunc(p.writeText), p.field
}

func (p *protocolReader) Write(part []byte) (int, error) {
	p.scanner.Feed(part)
	return len(part), nil
}

// field says where the value at path goes.
func (p *protocolReader) field(path []byte) io.Writer {
	m := &p.line
	switch string(path) {
	case ".id":
		return &m.id
	case ".method":
		return &m.method
	case ".params.update.sessionUpdate":
		return &m.update
	case ".params.update.content.text":
		return p.text
	case ".params.update.kind", ".params.toolCall.kind":
		return &m.toolKind
	case ".result":
		m.isResult = true
	case ".result.stopReason":
		return &m.stopReason
	case ".error":
		m.isError = true
	case ".error.code":
		return &m.errorCode
	case ".error.message":
		return &m.errorText
	default:
		return m.dataField(path)
	}
	return nil
}

// dataField gathers an error's data as "key: value" pairs, since agents put the
// real cause under keys of their own. acpx's bookkeeping is left out.
func (m *message) dataField(path []byte) io.Writer {
	if !hasPrefix(path, ".error.data") {
		return nil
	}
	key := string(path[bytes.LastIndexByte(path, '.')+1:])
	if command.Words("acpxCode detailCode origin retryable sessionId timestamp").Has(key) {
		return nil
	}
	label := "; " + key + ": "
	if command.Words("data details message").Has(key) {
		label = ": "
	}
	return writerFunc(func(text []byte) {
		_, _ = io.WriteString(&m.errorData, label+string(text[:min(len(text), headSize)]))
		label = ""
	})
}

func (p *protocolReader) writeText(text []byte) {
	m := &p.line
	if len(m.update) == 0 && len(m.unsorted)+len(text) <= maxUnsorted {
		m.unsorted = append(m.unsorted, text...)
		return
	}
	// Updates before the prompt replay the session's history.
	if p.prompted && (len(m.update) == 0 || string(m.update) == "agent_message_chunk") {
		_, _ = p.turn.answer.Write(m.unsorted)
		_, _ = p.turn.answer.Write(text)
	}
	m.unsorted = m.unsorted[:0]
}

// endLine acts on the line, even on one that was cut short: half of an edit's
// announcement still means an edit.
func (p *protocolReader) endLine() {
	m := &p.line
	switch {
	case len(m.update) > 0:
		p.readUpdate()
	case len(m.method) > 0:
		p.readRequest(string(m.method))
	case m.isResult || m.isError:
		p.readResponse()
	}
	p.scanner.Reset()
	p.line = message{id: m.id[:0], method: m.method[:0], update: m.update[:0], unsorted: m.unsorted[:0]}
}

func (p *protocolReader) readUpdate() {
	p.writeText(nil)
	m := &p.line
	if p.prompted && (string(m.update) == "tool_call" || string(m.update) == "tool_call_update" && len(m.toolKind) > 0) {
		p.turn.tool(string(m.toolKind))
	}
}

func (p *protocolReader) readRequest(method string) {
	t, id := p.turn, string(p.line.id)
	t.call(method)
	switch {
	case method == "session/cancel":
		t.cancelSent = true
	case id == "":
	case agentCalls(method):
		t.askedToChange = t.askedToChange || method == "session/request_permission" && !onlyLooks(string(p.line.toolKind))
		p.agentIDs = append(p.agentIDs[max(0, len(p.agentIDs)-maxPending):], id)
	case method == "session/prompt":
		p.prompted, p.promptID = true, id
		t.finished, t.stopReason, t.fault = false, "", fault{}
	case !p.prompted:
		// acpx got over the last error, as when it replaces a session that will not load.
		t.fault = fault{}
	}
}

func (p *protocolReader) readResponse() {
	t, m := p.turn, &p.line
	if at := slices.Index(p.agentIDs, string(m.id)); at >= 0 && len(m.stopReason) == 0 {
		p.agentIDs = slices.Delete(p.agentIDs, at, at+1)
		return
	}
	switch {
	case m.isError:
		t.fault = fault{rpcCode: string(m.errorCode), message: string(m.errorText) + string(m.errorData)}
	case p.prompted && string(m.id) == p.promptID:
		t.finished, t.stopReason, t.fault = true, string(m.stopReason), fault{}
	}
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
