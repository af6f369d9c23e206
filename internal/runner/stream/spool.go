package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"retryx/internal/runner/fd"
)

const (
	// spoolMemory is how much a spool keeps before it turns to a file.
	spoolMemory = 1 << 20
	// A spool's file stays under this fraction of the space that is still free,
	// as the command may need that disk for itself.
	spoolShare = 4
	// spoolStep is how much of the file is allocated, or freed, at a time.
	spoolStep = 4 << 20
)

type spoolLimitError struct{}

func (spoolLimitError) Error() string { return "passed --spool-limit" }

// spool stores a stream: its start in memory, the rest in a file that has no
// name, and so cannot outlive retryx.
type spool struct {
	limit, size int64
	// chunks are each as large as a pipe, but for the last.
	chunks           [][]byte
	file             *os.File
	inFile, reserved int64
	staging          stagingPipe
}

// add stores all of p or none of it.
func (s *spool) add(p []byte) error {
	if s.file == nil && s.size+int64(len(p)) <= min(spoolMemory, s.limit) {
		s.remember(p)
		return nil
	}
	if err := s.reserve(len(p)); err != nil {
		return err
	}
	if _, err := s.file.WriteAt(p, s.inFile); err != nil {
		return err
	}
	s.inFile += int64(len(p))
	s.size += int64(len(p))
	return nil
}

func (s *spool) remember(p []byte) {
	for len(p) > 0 {
		if s.size%usualPipe == 0 {
			s.chunks = append(s.chunks, nil)
		}
		last := &s.chunks[len(s.chunks)-1]
		n := min(len(p), usualPipe-len(*last))
		*last, p = append(*last, p[:n]...), p[n:]
		s.size += int64(n)
	}
}

// reserve makes room in the file for n more bytes, if the limit and the disk allow.
func (s *spool) reserve(n int) (err error) {
	if s.size+int64(n) > s.limit {
		return spoolLimitError{}
	}
	if s.file == nil {
		if s.file, err = fd.TempFile(); err != nil {
			return err
		}
	}
	if needed := s.inFile + int64(n); needed > s.reserved {
		step := min(needed, spoolStep)
		if needed+step > fd.FreeSpace(s.file)/spoolShare {
			return fmt.Errorf("it would leave too little room in %s", os.TempDir())
		}
		s.reserved = needed + step
		allocate(s.file, s.inFile, s.reserved-s.inFile)
	}
	return nil
}

// reader reads what is stored now, from the start.
func (s *spool) reader() io.Reader {
	var parts []io.Reader
	for _, chunk := range s.chunks {
		parts = append(parts, bytes.NewReader(chunk))
	}
	return io.MultiReader(append(parts, io.NewSectionReader(s.file, 0, s.inFile))...)
}

// tail returns up to n of the last bytes in the file.
func (s *spool) tail(n int64) []byte {
	last := make([]byte, min(n, s.inFile))
	got, _ := s.file.ReadAt(last, s.inFile-int64(len(last)))
	return last[:got]
}

// moveTo writes out the spool and empties it. The file is freed as it goes, since
// the output may be bound for the same disk.
func (s *spool) moveTo(to *sink) error {
	defer s.clear()
	if s.size > usualPipe {
		var grown fd.GrownPipes
		grown.Grow(largePipe, to.file)
		defer grown.Restore()
	}
	for _, chunk := range s.chunks {
		if err := to.write(chunk); err != nil {
			return err
		}
	}
	for start := int64(0); start < s.inFile; start += spoolStep {
		if err := s.send(to, start, min(start+spoolStep, s.inFile)); err != nil {
			return err
		}
		// A pipe still refers to the pages that were sent last.
		if start >= spoolStep {
			deallocate(s.file, start-spoolStep, spoolStep)
		}
	}
	return nil
}

func (s *spool) send(to *sink, start, end int64) error {
	// The last byte goes the plain way, which notes whether it ends a line.
	start = sendFile(to.file, s.file, start, end-1)
	_, err := io.CopyN(to, io.NewSectionReader(s.file, start, end-start), end-start)
	return err
}

func (s *spool) clear() {
	s.staging.close()
	fd.Close(s.file)
	*s = spool{limit: s.limit}
}

// overflowClause says why the stream called name could not be stored, if it could not.
func overflowClause(name string, overflow error) string {
	switch {
	case overflow == nil:
		return ""
	case errors.Is(overflow, spoolLimitError{}), errors.Is(overflow, dialogueError{}):
		return name + " " + overflow.Error()
	}
	return fmt.Sprintf("%s could not be spooled (%v)", name, overflow)
}
