package ui

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"time"
)

// writeJSON writes one value as one line, in one write.
func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// jsonList writes a list as one line, item by item, so that a long one is never in memory whole.
type jsonList[T any] struct {
	out       *bufio.Writer
	item      bytes.Buffer
	separator string
	err       error
}

func newJSONList[T any](w io.Writer) *jsonList[T] {
	list := &jsonList[T]{out: bufio.NewWriter(w)}
	_ = list.out.WriteByte('[')
	return list
}

func (l *jsonList[T]) add(item T) {
	l.item.Reset()
	l.item.WriteString(l.separator)
	l.err = cmp.Or(l.err, writeJSON(&l.item, item))
	_, _ = l.out.Write(bytes.TrimSpace(l.item.Bytes()))
	l.separator = ","
}

// close ends the list, and returns the first error.
func (l *jsonList[T]) close() error {
	_, _ = l.out.WriteString("]\n")
	return cmp.Or(l.err, l.out.Flush())
}

func seconds(d time.Duration) float64 {
	return float64(d.Round(time.Millisecond).Milliseconds()) / 1000
}
