package tool

import (
	"bytes"
	"encoding/json"
	"io"

	"retryx/internal/jsonscan"
	"retryx/internal/plaintext"
)

// largestEvent is far more than a model can answer. Only a tool's output is longer, and is passed over.
const largestEvent = 16 << 20

// agentFormat is what an agent's stdout holds.
type agentFormat int

const (
	textFormat agentFormat = iota
	eventFormat
	// unseenFormat is chosen by a script or a variable. It is events if the output begins with one.
	unseenFormat
)

// turn is what an agent's stdout has shown.
type turn struct {
	// answer takes an answer that comes in parts. last is one that a later one may replace.
	answer io.Writer
	last   string
	// hasEvents means that stdout is no text, and ended that its last event has come.
	hasEvents, ended bool
	// failed means that the turn has ended in an error, or will unless it recovers.
	failed bool
	// outOfTokens means that the answer was cut at the model's limit.
	outOfTokens bool
	// message is the error's text, and detail the status or kind that came with it.
	message, detail string
	// resetsAt is the Unix time at which a usage limit ends, or zero.
	resetsAt int64
	// edit is a clause that tells of a tool call which may have changed something.
	edit string
}

const editSeen = "the turn ran a tool call that may have changed something"

// agentOutput is an io.Writer for all of an agent's stdout.
type agentOutput struct {
	rules  *outputRules
	format agentFormat
	turn   turn
	// undecided is the output before the first event. If none comes, it is the answer.
	undecided []byte

	scanner jsonscan.Scanner
	object  []byte
	// skipping is set for the rest of a line that is not JSON.
	skipping bool
}

func newAgentOutput(rules *outputRules, format agentFormat, answer io.Writer) *agentOutput {
	if answer == nil {
		answer = io.Discard
	}
	return &agentOutput{rules: rules, format: format, turn: turn{answer: answer}}
}

// Write never fails.
func (o *agentOutput) Write(p []byte) (int, error) {
	if o.format == textFormat {
		_, _ = o.turn.answer.Write(p)
		return len(p), nil
	}
	if !o.turn.hasEvents {
		o.undecided = append(o.undecided, p...)
	}
	for rest := p; len(rest) > 0 && o.format != textFormat; {
		rest = o.scan(rest)
	}
	if len(o.undecided) > largestEvent {
		o.takeAsText()
	}
	return len(p), nil
}

// scan reads up to the end of the next object, on one line or many, alone or in a list. It returns the rest.
func (o *agentOutput) scan(p []byte) (rest []byte) {
	if o.skipping {
		_, rest, ended := bytes.Cut(p, []byte("\n"))
		o.skipping = !ended
		return rest
	}
	if o.scanner.Empty() {
		if p = bytes.TrimLeft(p, "[,] \t\r\n"); len(p) == 0 || p[0] != '{' {
			o.passOver(len(p) > 0)
			return p
		}
	}
	n := o.scanner.FeedOne(p)
	if len(o.object) <= largestEvent {
		o.object = append(o.object, p[:n]...)
	}
	switch {
	case o.scanner.FailedAt() > 0:
		o.passOver(true)
		return p[n-1:]
	case !o.scanner.Complete():
	case o.rules.readEvent(&o.turn, o.object):
		o.turn.hasEvents, o.undecided = true, nil
		o.passOver(false)
	default:
		o.passOver(!o.turn.hasEvents)
	}
	return p[n:]
}

// passOver makes ready for another object, on another line if this one holds something else.
func (o *agentOutput) passOver(isText bool) {
	o.scanner.Reset()
	o.object, o.skipping = o.object[:0], isText
	if isText && o.format == unseenFormat && !o.turn.hasEvents {
		o.takeAsText()
	}
}

func (o *agentOutput) takeAsText() {
	_, _ = o.turn.answer.Write(o.undecided)
	o.format, o.undecided = textFormat, nil
}

// finish passes on the rest of the answer.
func (o *agentOutput) finish() turn {
	t := &o.turn
	// Asked for events, it has printed none, or half of one.
	cutShort := o.format == eventFormat && !t.hasEvents && (!o.scanner.Empty() || plaintext.Blank(o.undecided))
	if t.hasEvents = t.hasEvents || cutShort; !t.hasEvents {
		o.takeAsText()
	}
	_, _ = io.WriteString(t.answer, t.last)
	return *t
}

// decodeEvent fills in the fields that have the expected type. Events of different
// kinds use one name for different things, so a mismatch is no fault.
func decodeEvent[Event any](object []byte) (event Event) {
	_ = json.Unmarshal(object, &event)
	return event
}
