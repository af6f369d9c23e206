package drain

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"retryx/internal/runner/fd"
)

// delivering keeps the output of items that end together from mixing.
var delivering sync.Mutex

// Streams are the standard streams of one item's run.
type Streams struct {
	// Stdin is nil for an item that has no input.
	Stdin, Stdout, Stderr *os.File
}

// OpenStreams gives an item its stored input. Grouped output is kept in files,
// and comes out whole on Close; otherwise it goes straight to the drainer's.
func OpenStreams(input []byte, grouped bool) (*Streams, error) {
	s := &Streams{Stdout: os.Stdout, Stderr: os.Stderr}
	var err error
	if len(input) > 0 {
		if s.Stdin, err = fd.TempFile(); err == nil {
			_, err = s.Stdin.WriteAt(input, 0)
		}
	}
	if grouped && err == nil {
		if s.Stdout, err = fd.TempFile(); err == nil {
			s.Stderr, err = fd.TempFile()
		}
	}
	if err != nil {
		s.discard()
		return nil, fmt.Errorf("cannot prepare an item's streams: %w", err)
	}
	return s, nil
}

// Close delivers grouped output. Stdout gets exactly the item's bytes. A line left
// unfinished on stderr is ended, since the drainer's own messages follow there.
func (s *Streams) Close(midLine func() bool) error {
	defer s.discard()
	if midLine != nil && midLine() {
		fmt.Fprintln(s.Stderr)
	}
	if s.Stdout == os.Stdout {
		return nil
	}
	delivering.Lock()
	defer delivering.Unlock()
	return errors.Join(deliver(os.Stdout, s.Stdout), deliver(os.Stderr, s.Stderr))
}

func deliver(to, from *os.File) error {
	size, err := from.Seek(0, io.SeekEnd)
	if err != nil || size == 0 {
		return err
	}
	if _, err := io.Copy(to, io.NewSectionReader(from, 0, size)); err != nil {
		return err
	}
	last := []byte{0}
	if _, err := from.ReadAt(last, size-1); err != nil || last[0] == '\n' || !samePlace(to, os.Stderr) {
		return err
	}
	_, err = fmt.Fprintln(to)
	return err
}

func samePlace(a, b *os.File) bool {
	aInfo, aErr := a.Stat()
	bInfo, bErr := b.Stat()
	return aErr == nil && bErr == nil && fd.SameFile(a, b, aInfo, bInfo)
}

func (s *Streams) discard() {
	for _, file := range []*os.File{s.Stdin, s.Stdout, s.Stderr} {
		if file != os.Stdout && file != os.Stderr {
			file.Close()
		}
	}
}
