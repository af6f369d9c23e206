// Package jsonscan checks and reads JSON as it streams past, in constant
// memory. encoding/json cannot: it holds each string whole.
package jsonscan

import "io"

// maxDepth bounds the memory spent on nesting. It is encoding/json's limit too.
const maxDepth = 10000

// state names what the scanner is in the middle of, or waits for.
type state uint8

const (
	wantValue state = iota
	wantValueOrClose
	wantKey
	wantKeyOrClose
	wantColon
	afterValue
	inString
	inEscape
	inHex
	inWord
	wantInteger
	afterZero
	inInteger
	wantFraction
	inFraction
	wantExponentSign
	wantExponent
	inExponent
	failed
)

// container is an open object or array.
type container struct {
	closer byte
	// pathLen is the length of the container's own path.
	pathLen int
}

// Scanner reads one JSON value. The zero value is ready, and only checks it.
type Scanner struct {
	// Select, if set, is called as each value begins, with the keys that lead
	// to it: ".params.update". Arrays add nothing, and a long path is cut short.
	// If it returns a writer and the value is a string or number, the writer
	// gets its decoded text.
	Select func(path []byte) io.Writer

	state   state
	open    []container
	path    path
	sink    io.Writer
	inKey   bool
	word    string
	escape  escape
	offset  int64
	scratch [4]byte
}

// Reset readies the scanner for another value.
func (s *Scanner) Reset() {
	*s = Scanner{Select: s.Select, open: s.open[:0], path: s.path[:0]}
}

// Feed scans the next part of the input.
func (s *Scanner) Feed(p []byte) { s.feed(p, false) }

// FeedOne is Feed that stops at the end of an object or array, or after the
// first byte that is not JSON. It returns the number of bytes read.
func (s *Scanner) FeedOne(p []byte) int { return s.feed(p, true) }

func (s *Scanner) feed(p []byte, one bool) (at int) {
	for at < len(p) && s.state != failed && (!one || len(s.open) > 0 || s.state != afterValue) {
		if s.state == inString {
			if at += s.plainRun(p[at:]); at == len(p) {
				break
			}
		}
		s.state = s.next(p[at])
		at++
	}
	s.offset += int64(at)
	return at
}

// Empty reports whether the input so far is all white space.
func (s *Scanner) Empty() bool { return s.state == wantValue && len(s.open) == 0 }

// Complete reports whether the input so far is exactly one value.
func (s *Scanner) Complete() bool {
	return len(s.open) == 0 && (s.state == afterValue || s.state.endsNumber())
}

// FailedAt returns the place, from 1, of the first byte that is not JSON, or 0.
func (s *Scanner) FailedAt() int64 {
	if s.state != failed {
		return 0
	}
	return s.offset
}

func (s *Scanner) next(c byte) state {
	switch {
	case s.state <= afterValue:
		return s.between(c)
	case s.state <= inHex:
		return s.nextInString(c)
	case s.state == inWord:
		return s.nextInWord(c)
	default:
		return s.nextInNumber(c)
	}
}

// between reads a byte that is not inside a string, number or word.
func (s *Scanner) between(c byte) state {
	if c == ' ' || c == '\n' || c == '\t' || c == '\r' {
		return s.state
	}
	switch s.state {
	case wantValue, wantValueOrClose:
		if c == ']' && s.state == wantValueOrClose {
			return s.close()
		}
		return s.beginValue(c)
	case wantKey, wantKeyOrClose:
		if c == '}' && s.state == wantKeyOrClose {
			return s.close()
		}
		return s.beginKey(c)
	case wantColon:
		return when(c == ':', wantValue)
	default:
		return s.endValue(c)
	}
}

func (s *Scanner) beginKey(c byte) state {
	s.inKey, s.sink = true, nil
	if s.Select != nil {
		s.path = s.path[:s.open[len(s.open)-1].pathLen]
		s.sink = &s.path
		s.emitByte('.')
	}
	return when(c == '"', inString)
}

func (s *Scanner) beginValue(c byte) state {
	s.inKey, s.sink = false, nil
	if s.Select != nil {
		s.sink = s.Select(s.path)
	}
	switch c {
	case '"':
		return inString
	case '{':
		return s.push('}', wantKeyOrClose)
	case '[':
		return s.push(']', wantValueOrClose)
	case 't':
		s.word = "true"
	case 'f':
		s.word = "false"
	case 'n':
		s.word = "null"
	default:
		return s.beginNumber(c)
	}
	return s.nextInWord(c)
}

func (s *Scanner) nextInWord(c byte) state {
	if c != s.word[0] {
		return failed
	}
	if s.word = s.word[1:]; s.word != "" {
		return inWord
	}
	return afterValue
}

func (s *Scanner) endValue(c byte) state {
	if len(s.open) == 0 {
		return failed
	}
	switch closer := s.open[len(s.open)-1].closer; {
	case c == closer:
		return s.close()
	case closer == '}':
		return when(c == ',', wantKey)
	default:
		return when(c == ',', wantValue)
	}
}

func (s *Scanner) push(closer byte, next state) state {
	s.open = append(s.open, container{closer, len(s.path)})
	return when(len(s.open) <= maxDepth, next)
}

func (s *Scanner) close() state {
	last := len(s.open) - 1
	s.path, s.open = s.path[:s.open[last].pathLen], s.open[:last]
	return afterValue
}

func when(valid bool, next state) state {
	if !valid {
		return failed
	}
	return next
}

// path is the keys that lead to a value.
type path []byte

func (p *path) Write(key []byte) (int, error) {
	const longest = 128
	*p = append(*p, key[:min(len(key), longest-len(*p))]...)
	return len(key), nil
}
