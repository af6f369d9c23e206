// Package capture keeps the part of a stream that explains a failure, in
// constant memory: its beginning and its end.
package capture

import (
	"bytes"
	"slices"
)

// The sizes of the two parts that are kept.
const (
	HeadSize = 16 << 10
	TailSize = 64 << 10
)

// A word that a cut splits is dropped: a few characters of a secret cannot be
// told from other text and masked.
const (
	wordEnds    = " \t\r\n\""
	longestWord = 1 << 10
)

// Buffer is an io.Writer that keeps the first HeadSize and last TailSize bytes.
// The zero value is ready, and allocates nothing until it is written to.
type Buffer struct {
	head, tail []byte
	total      int64
}

// Write never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	b.total += int64(len(p))
	room := min(HeadSize-len(b.head), len(p))
	b.head = append(b.head, p[:room]...)
	rest := p[room:]
	switch {
	case len(rest) >= TailSize:
		b.tail = append(b.tail[:0], rest[len(rest)-TailSize:]...)
	case len(b.tail)+len(rest) > 2*TailSize:
		b.tail = append(append(b.tail[:0], b.tail[len(b.tail)-TailSize:]...), rest...)
	default:
		b.tail = append(b.tail, rest...)
	}
	return len(p), nil
}

// Bytes returns what was kept. Where the middle is missing, a newline stands in
// for it, so that the two parts never join into a line that was not printed.
func (b *Buffer) Bytes() []byte {
	if b.total <= HeadSize+TailSize {
		return slices.Concat(b.head, b.tail)
	}
	head := b.head
	if at := bytes.LastIndexAny(head, wordEnds); at >= HeadSize-longestWord {
		head = head[:at]
	}
	return slices.Concat(head, []byte{'\n'}, afterCut(b.tail[len(b.tail)-TailSize:]))
}

// Tail returns at most the last size bytes of text.
func Tail(text []byte, size int) []byte {
	if len(text) <= size {
		return text
	}
	return afterCut(text[len(text)-size:])
}

// afterCut drops the rest of the line if that is short, since the cut may have taken the label from a secret in it.
func afterCut(rest []byte) []byte {
	start := rest[:min(len(rest), longestWord)]
	if end := bytes.IndexByte(start, '\n'); end >= 0 {
		return rest[end+1:]
	}
	return rest[1+bytes.IndexAny(start, wordEnds):]
}
