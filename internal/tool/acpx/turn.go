package acpx

import (
	"io"
	"strings"

	"retryx/internal/command"
	"retryx/internal/plaintext"
)

// turn is what stdout has shown of a turn, in whichever format.
type turn struct {
	answer answer
	// connected means that acpx got as far as talking to the agent.
	connected bool
	// fresh means that acpx made a new session without trying a saved one.
	fresh, resumed bool
	cancelSent     bool

	// finished means that the agent ended the turn, with stopReason if it gave one.
	finished   bool
	stopReason string
	// fault is the last error, unless the turn went on after it.
	fault fault
	// faults counts the errors that were not acpx's replies to the agent.
	faults int

	usedTool bool
	// askedToChange means that the agent asked leave for more than reading.
	askedToChange bool
	// change is the first sign that the turn changed something, as a clause.
	change string
}

// fault is an error from acpx or from the agent.
type fault struct {
	// rpcCode is the JSON-RPC code, which only the json format shows.
	rpcCode string
	message string
}

// answer passes the agent's answer on, and notes whether there was one.
type answer struct {
	to    io.Writer
	given bool
}

func (a *answer) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	a.given = a.given || !plaintext.Blank(p)
	return a.to.Write(p)
}

// call notes a request, whether acpx or the agent made it.
func (t *turn) call(method string) {
	t.connected = true
	switch method {
	case "session/new":
		t.fresh = !t.resumed
	case "session/load", "session/resume":
		t.resumed = true
	case "fs/read_text_file":
		t.usedTool = true
	case "fs/write_text_file":
		t.changed("the turn asked acpx to write a file")
	case "terminal/create":
		t.changed("the turn asked acpx to run a command")
	}
}

// tool notes a tool call of one of the protocol's kinds, or of none.
func (t *turn) tool(kind string) {
	switch {
	case onlyLooks(kind):
		t.usedTool = true
	case kind == "edit" || kind == "execute":
		t.changed("the turn ran an " + kind + " tool call")
	case kind == "delete" || kind == "move":
		t.changed("the turn ran a " + kind + " tool call")
	default:
		t.changed("the turn ran a tool call that may have changed something")
	}
}

func (t *turn) changed(clause string) {
	t.usedTool = true
	if t.change == "" {
		t.change = clause
	}
}

func onlyLooks(kind string) bool {
	return command.Words("read search think fetch switch_mode").Has(kind)
}

// agentCalls reports whether a method is one that the agent calls on acpx.
func agentCalls(method string) bool {
	return method == "session/request_permission" || !strings.HasPrefix(method, "session/") && method != "initialize" && method != "authenticate"
}

// clipped is an io.Writer that keeps the beginning of a value.
type clipped []byte

func (c *clipped) Write(p []byte) (int, error) {
	*c = append(*c, p[:min(len(p), headSize-len(*c))]...)
	return len(p), nil
}
