//go:build !portable

package stream

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"retryx/internal/runner/fd"
)

// allocate makes later writes cheaper. It is only for speed, so it may fail.
func allocate(file *os.File, offset, size int64) {
	_ = unix.Fallocate(fd.Of(file), unix.FALLOC_FL_KEEP_SIZE, offset, size)
}

// deallocate frees a part of a file, on a file system that can.
func deallocate(file *os.File, offset, size int64) {
	_ = unix.Fallocate(fd.Of(file), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offset, size)
}

// stagingPipe has size bytes that are on their way from another pipe to a spool's file.
type stagingPipe struct {
	r, w *os.File
	size int
}

func (p *stagingPipe) close() {
	fd.Close(p.r, p.w)
	*p = stagingPipe{}
}

// stage takes up to n bytes from a pipe without copying them, and returns how
// many; storeStaged must follow. They wait in a pipe of the spool's own, since
// a splice straight to the file would lock the writer out while it lasts.
func (s *spool) stage(pipe *os.File, n int) int {
	if s.file == nil || s.reserve(n) != nil {
		return 0
	}
	if s.staging.r == nil {
		var err error
		if s.staging.r, s.staging.w, err = fd.Pipe(); err != nil {
			return 0
		}
		new(fd.GrownPipes).Grow(largePipe, s.staging.w)
	}
	moved, _ := unix.Splice(fd.Of(pipe), nil, fd.Of(s.staging.w), nil, n, unix.SPLICE_F_NONBLOCK)
	s.staging.size = max(int(moved), 0)
	return s.staging.size
}

// storeStaged stores the staged bytes, if any, and returns those that it could not.
func (s *spool) storeStaged() (rest []byte) {
	n, before := s.staging.size, s.inFile
	if n == 0 {
		return nil
	}
	s.staging.size = 0
	_, _ = unix.Splice(fd.Of(s.staging.r), nil, fd.Of(s.file), &s.inFile, n, 0)
	s.size += s.inFile - before
	rest = make([]byte, n-int(s.inFile-before))
	// They are in a pipe that nothing else reads.
	_, _ = io.ReadFull(s.staging.r, rest)
	return rest
}

// sendFile copies as much of a range of from as the kernel will, and returns where
// it got to. The plain writes that follow meet any error again.
func sendFile(to, from *os.File, start, end int64) int64 {
	for start < end {
		n, err := unix.Sendfile(fd.Of(to), fd.Of(from), &start, int(end-start))
		if n <= 0 && !errors.Is(err, unix.EINTR) {
			break
		}
	}
	return start
}
