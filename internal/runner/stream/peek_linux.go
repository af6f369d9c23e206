//go:build !portable

package stream

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"retryx/internal/runner/fd"
)

// newPeeker returns nil if the kernel refuses, as a sandbox may.
func newPeeker(source *os.File, socket bool) peeker {
	var p peeker = &socketPeeker{source: source}
	if !socket {
		r, w, err := fd.Pipe()
		if err != nil {
			return nil
		}
		p = &pipePeeker{source: source, r: r, w: w}
		if _, err := p.peek(1); err != nil && !errors.Is(err, unix.EAGAIN) {
			p.close()
			return nil
		}
	}
	return p
}

// pipePeeker uses tee(2), and a pipe of its own to read the copy from.
type pipePeeker struct{ source, r, w *os.File }

func (p *pipePeeker) copyTo(pipe *os.File, limit int) (int, error) {
	n, err := unix.Tee(fd.Of(p.source), fd.Of(pipe), limit, unix.SPLICE_F_NONBLOCK)
	return int(n), err
}

func (p *pipePeeker) peek(limit int) ([]byte, error) {
	if limit > headSize {
		new(fd.GrownPipes).Grow(savedPipe, p.w)
	}
	n, err := p.copyTo(p.w, limit)
	if n <= 0 {
		return nil, err
	}
	peeked := make([]byte, n)
	n, err = p.r.Read(peeked)
	return peeked[:n], err
}

func (p *pipePeeker) close() { fd.Close(p.r, p.w) }

// socketPeeker uses MSG_PEEK.
type socketPeeker struct {
	source *os.File
	buffer []byte
}

func (p *socketPeeker) copyTo(pipe *os.File, limit int) (int, error) {
	if len(p.buffer) < limit {
		p.buffer = make([]byte, limit)
	}
	peeked, err := p.peekInto(p.buffer[:limit])
	if len(peeked) == 0 {
		return 0, err
	}
	return unix.Write(fd.Of(pipe), peeked)
}

func (p *socketPeeker) peek(limit int) ([]byte, error) { return p.peekInto(make([]byte, limit)) }

func (p *socketPeeker) peekInto(buffer []byte) ([]byte, error) {
	n, _, err := unix.Recvfrom(fd.Of(p.source), buffer, unix.MSG_PEEK|unix.MSG_DONTWAIT)
	return buffer[:max(n, 0)], err
}

func (*socketPeeker) close() {}
