//go:build unix

package fd

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// interest is an entry for poll, which skips it if file is nil.
func interest(file *os.File, events int16) unix.PollFd {
	if file == nil {
		return unix.PollFd{Fd: -1}
	}
	return unix.PollFd{Fd: int32(Of(file)), Events: events}
}

// poll waits for an event on any of fds, and returns them with what it found.
func poll(timeout time.Duration, fds ...unix.PollFd) []unix.PollFd {
	for errors.Is(pollOnce(fds, timeout), unix.EINTR) {
	}
	return fds
}

func eventsNow(file *os.File, events int16) int16 {
	return poll(0, interest(file, events))[0].Revents
}

// IsReadable reports whether a read would return at once.
func IsReadable(file *os.File) bool { return eventsNow(file, unix.POLLIN) != 0 }

// HasNoReader reports whether file is a pipe or socket whose other end is closed.
func HasNoReader(file *os.File) bool { return isHangUp(eventsNow(file, unix.POLLOUT)) }

func isHangUp(events int16) bool { return events&(unix.POLLERR|unix.POLLHUP) != 0 }

// IsReaderGone reports whether a write failed because the other end is closed.
func IsReaderGone(err error) bool {
	return errors.Is(err, unix.EPIPE) || errors.Is(err, unix.ECONNRESET)
}

// Unread returns how many bytes wait in file.
func Unread(file *os.File) int {
	n, _ := unix.IoctlGetInt(Of(file), ioctlUnread)
	return n
}

// Backlog returns how many bytes wait in file, and whether no more can come.
func Backlog(file *os.File) (unread int, complete bool) {
	// In this order, a count that is called complete is final.
	complete = eventsNow(file, unix.POLLIN|pollPeerClosed)&(unix.POLLHUP|pollPeerClosed) != 0
	return Unread(file), complete
}

// AwaitComplete waits, for at most limit, for the last writer to close file.
func AwaitComplete(file *os.File, limit time.Duration) { poll(limit, interest(file, pollPeerClosed)) }

// AccessMode returns O_RDONLY, O_WRONLY or O_RDWR.
func AccessMode(file *os.File) int {
	flags, _ := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
	return flags & unix.O_ACCMODE
}

// IsByteStream reports whether a pipe or socket is a stream of bytes that can be read.
func IsByteStream(file *os.File, socket bool) bool {
	if !socket {
		return AccessMode(file) != unix.O_WRONLY
	}
	kind, err := unix.GetsockoptInt(Of(file), unix.SOL_SOCKET, unix.SO_TYPE)
	_, unconnected := unix.Getpeername(Of(file))
	return err == nil && kind == unix.SOCK_STREAM && unconnected == nil
}

// CanWatch reports whether Backlog and AwaitData work on a pipe.
func CanWatch(*os.File) bool { return true }

// IsInherited reports whether retryx was started with this descriptor, as all
// that it opens itself close on exec.
func IsInherited(number int) bool {
	flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFD, 0)
	return err == nil && flags&unix.FD_CLOEXEC == 0
}

// FeedPipe returns a pipe to be written with Latch.Write.
func FeedPipe() (r, w *os.File, err error) {
	if r, w, err = Pipe(); err != nil {
		return nil, nil, err
	}
	if _, err = unix.FcntlInt(w.Fd(), unix.F_SETFL, unix.O_NONBLOCK); err != nil {
		Close(r, w)
	}
	return r, w, err
}

// WriteAll copes with a file that another process has made non-blocking. Unlike
// os.File, it never turns a closed stdout into the death of the program.
func WriteAll(file *os.File, p []byte) error {
	_, err := new(Latch).Write(file, p)
	return err
}

// SameFile reports whether two open files, described by their Stat, are one.
func SameFile(_, _ *os.File, a, b os.FileInfo) bool { return os.SameFile(a, b) }

// Latch is a flag, set once, that can be waited for along with files. The zero
// Latch is never set.
type Latch struct{ r, w *os.File }

// NewLatch returns a Latch that is not set.
func NewLatch() (*Latch, error) {
	r, w, err := Pipe()
	return &Latch{r, w}, err
}

// Set writes a byte: a close would go unseen while a forked child has a copy of the pipe.
func (l *Latch) Set() { _, _ = l.w.Write([]byte{0}) }

// Close frees the Latch.
func (l *Latch) Close() { Close(l.r, l.w) }

// AwaitData waits for data on from, for the reader of watched to leave, for the
// latch or for the timeout. Either file may be nil.
func (l *Latch) AwaitData(from, watched *os.File, timeout time.Duration) Event {
	found := poll(timeout, interest(l.r, unix.POLLIN), interest(watched, 0), interest(from, unix.POLLIN))
	switch {
	case found[0].Revents != 0:
		return LatchSet
	case isHangUp(found[1].Revents):
		return ReaderLeft
	case found[2].Revents != 0:
		return HasData
	case found[1].Revents != 0:
		// It is a file that cannot be polled.
		return l.AwaitData(from, nil, timeout)
	}
	return TimedOut
}

// Write writes all of p to a non-blocking file, or less if the latch is set first.
func (l *Latch) Write(file *os.File, p []byte) (written int, err error) {
	for written < len(p) {
		n, err := unix.Write(Of(file), p[written:])
		switch {
		case err == nil:
			written += n
		case errors.Is(err, unix.EAGAIN):
			if poll(Forever, interest(l.r, unix.POLLIN), interest(file, unix.POLLOUT))[0].Revents != 0 {
				return written, nil
			}
		case !errors.Is(err, unix.EINTR):
			return written, err
		}
	}
	return written, nil
}

// unlinkedFile makes a temporary file and removes its name.
func unlinkedFile() (*os.File, error) {
	file, err := os.CreateTemp("", "retryx-spool-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		Close(file)
		return nil, err
	}
	return file, nil
}
