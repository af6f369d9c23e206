// Package plaintext undoes what a terminal adds to a stream of text.
package plaintext

import (
	"bytes"
	"io"
)

const (
	escape = 0x1b
	bell   = 0x07
)

type state uint8

const (
	inText state = iota
	afterReturn
	afterEscape
	inControl // ESC [ ...
	inCommand // ESC ] ..., such as a title or a link
)

// Filter is an io.Writer that drops escape sequences and turns CRLF into LF,
// wherever the writes happen to be cut. It never fails.
type Filter struct {
	To    io.Writer
	state state
	kept  []byte
}

// Write passes on the plain part of p.
func (f *Filter) Write(p []byte) (int, error) {
	plain := p
	if f.state != inText || bytes.IndexByte(p, escape) >= 0 || bytes.IndexByte(p, '\r') >= 0 {
		f.kept = f.kept[:0]
		for _, c := range p {
			f.state = f.next(c)
		}
		plain = f.kept
	}
	_, _ = f.To.Write(plain)
	return len(p), nil
}

func (f *Filter) next(c byte) state {
	switch {
	case c == escape:
		return afterEscape
	case c == '\r':
		return afterReturn
	case c == '\n':
		// A newline ends any sequence, so a stray ESC costs one line at most.
		f.kept = append(f.kept, c)
	case f.state == inText:
		f.kept = append(f.kept, c)
	case f.state == afterReturn:
		f.kept = append(f.kept, '\r', c)
	case f.state == afterEscape && c == '[':
		return inControl
	case f.state == afterEscape && c == ']':
		return inCommand
	case f.state == afterEscape && c < '0', f.state == inControl && c < '@', f.state == inCommand && c != bell:
		return f.state
	}
	return inText
}

// Blank reports whether p holds nothing but ASCII white space.
func Blank(p []byte) bool { return len(bytes.TrimLeft(p, " \t\r\n\v\f")) == 0 }

// Of returns the plain part of a whole text.
func Of(text []byte) string {
	var plain bytes.Buffer
	_, _ = (&Filter{To: &plain}).Write(text)
	return plain.String()
}
