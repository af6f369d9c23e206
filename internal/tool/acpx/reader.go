package acpx

import (
	"bytes"
	"io"

	"retryx/internal/command"
	"retryx/internal/plaintext"
)

// format is a value of acpx's --format.
type format string

const (
	// undecided output has shown no framing yet. It is quiet, or else text from
	// a session that was already connected.
	undecided   format = ""
	textFormat  format = "text"
	jsonFormat  format = "json"
	quietFormat format = "quiet"
)

// headSize is how much of a line is seen before deciding what the line is.
const headSize = 8 << 10

// Reader is an io.Writer for all of one attempt's stdout. It follows the turn
// in constant memory.
type Reader struct {
	invocation Invocation
	filter     plaintext.Filter
	format     format
	turn       turn
	text       textReader
	protocol   protocolReader

	// raw gets stdout as it is, from a command that has no answer to decode.
	raw  io.Writer
	head []byte
	// rest takes the remainder of a line whose head has been judged.
	rest io.Writer
}

// NewReader starts reading an attempt. The agent's answer, without framing,
// thoughts or tool output, is written to answer, which may be nil.
func (i Invocation) NewReader(answer io.Writer) *Reader {
	if answer == nil {
		answer = io.Discard
	}
	r := &Reader{invocation: i, raw: io.Discard}
	if !i.IsTurn() {
		r.raw, answer = answer, io.Discard
	}
	if asked := i.flags.Value("--format"); command.Words("text json quiet").Has(asked) {
		r.format = format(asked)
	}
	r.turn.answer.to = answer
	r.filter.To = writerFunc(r.split)
	r.text = textReader{turn: &r.turn, atStart: true}
	r.protocol.start(&r.turn)
	return r
}

// Write never fails.
func (r *Reader) Write(p []byte) (int, error) {
	_, _ = r.raw.Write(p)
	return r.filter.Write(p)
}

func (r *Reader) split(p []byte) {
	if r.format == quietFormat {
		_, _ = r.turn.answer.Write(p)
		return
	}
	for part := range bytes.Lines(p) {
		ended := part[len(part)-1] == '\n'
		if r.rest == nil {
			room := min(len(part), headSize-len(r.head))
			r.head, part = append(r.head, part[:room]...), part[room:]
			if !ended && len(r.head) < headSize {
				return
			}
			r.beginLine()
		}
		_, _ = r.rest.Write(part)
		if ended {
			r.endLine()
		}
	}
}

func (r *Reader) beginLine() {
	if r.format == undecided {
		r.format = r.guessFormat()
	}
	switch r.format {
	case jsonFormat:
		r.rest = &r.protocol
	case quietFormat:
		r.rest = &r.turn.answer
	default:
		r.rest = r.text.route(r.head)
	}
	_, _ = r.rest.Write(r.head)
	r.head = r.head[:0]
}

func (r *Reader) endLine() {
	if r.format == jsonFormat {
		r.protocol.endLine()
	}
	r.rest = nil
}

// guessFormat is for a format that a config file or a script chose. Only a
// script can print anything before acpx's first line.
func (r *Reader) guessFormat() format {
	switch {
	case r.text.framed:
		return textFormat
	case opensProtocol(r.head) && (!r.turn.answer.given || r.invocation.opaque):
		return jsonFormat
	case bytes.HasPrefix(r.head, []byte(textOpening)):
		r.text.atStart = true
	case r.invocation.verb == "exec":
		return quietFormat
	}
	return undecided
}

// finish reads a last line that lacks its newline.
func (r *Reader) finish() {
	if len(r.head) > 0 {
		r.beginLine()
	}
	if r.rest != nil {
		r.endLine()
	}
	if r.text.framed && r.format == undecided {
		r.format = textFormat
	}
}

type writerFunc func(p []byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}
