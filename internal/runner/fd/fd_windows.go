package fd

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

const (
	pipeSize = 1 << 20
	// pollInterval is how often a silent pipe is checked: Windows cannot wait on an anonymous one.
	pollInterval = 5 * time.Millisecond
)

// Pipe returns a blocking pipe.
func Pipe() (r, w *os.File, err error) {
	var from, to windows.Handle
	if err := windows.CreatePipe(&from, &to, nil, pipeSize); err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(from), "pipe"), os.NewFile(uintptr(to), "pipe"), nil
}

// FeedPipe returns a pipe to be written with Latch.Write.
func FeedPipe() (r, w *os.File, err error) { return Pipe() }

// Backlog returns how many bytes wait in a pipe, and whether no more can come.
// Windows only tells the second once the pipe is empty.
func Backlog(pipe *os.File) (unread int, complete bool) {
	var available uint32
	peek := windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")
	ok, _, err := peek.Call(pipe.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&available)), 0)
	return int(available), ok == 0 && errors.Is(err, windows.ERROR_BROKEN_PIPE)
}

// Unread returns how many bytes wait in a pipe.
func Unread(pipe *os.File) int {
	unread, _ := Backlog(pipe)
	return unread
}

// IsReadable reports whether a read would return at once.
func IsReadable(pipe *os.File) bool {
	unread, complete := Backlog(pipe)
	return unread > 0 || complete
}

// AwaitComplete returns at once: a closed pipe shows as such only when it is empty.
func AwaitComplete(*os.File, time.Duration) {}

// IsByteStream reports whether a pipe is a stream of bytes that can be read.
func IsByteStream(*os.File, bool) bool { return true }

// HasNoReader cannot be known without writing.
func HasNoReader(*os.File) bool { return false }

// IsReaderGone reports whether a write failed because the other end is closed.
func IsReaderGone(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA) || errors.Is(err, syscall.EPIPE)
}

// WriteAll writes all of p.
func WriteAll(file *os.File, p []byte) error {
	_, err := file.Write(p)
	return err
}

// SameFile trusts os.SameFile only for files, as it finds all pipes alike.
func SameFile(a, b *os.File, aInfo, bInfo os.FileInfo) bool {
	if a.Fd() == b.Fd() || term.IsTerminal(Of(a)) && term.IsTerminal(Of(b)) {
		return true
	}
	return aInfo.Mode().IsRegular() && os.SameFile(aInfo, bInfo)
}

// Latch is a flag, set once, that can be waited for along with a pipe. The zero
// Latch is never set.
type Latch struct{ done chan struct{} }

// NewLatch returns a Latch that is not set.
func NewLatch() (*Latch, error) { return &Latch{make(chan struct{})}, nil }

// Set ends every wait.
func (l *Latch) Set() { close(l.done) }

// Close frees the Latch.
func (l *Latch) Close() {}

// AwaitData waits for data on from, for the latch or for the timeout.
func (l *Latch) AwaitData(from, _ *os.File, timeout time.Duration) Event {
	for began := time.Now(); ; time.Sleep(pollInterval) {
		select {
		case <-l.done:
			return LatchSet
		default:
		}
		if IsReadable(from) {
			return HasData
		}
		if timeout != Forever && time.Since(began) >= timeout {
			return TimedOut
		}
	}
}

// Write writes all of p to a pipe. If the latch is set first it closes the pipe,
// which is the only way to end a write that is blocked.
func (l *Latch) Write(pipe *os.File, p []byte) (written int, err error) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		written, err = pipe.Write(p)
	}()
	select {
	case <-finished:
		return written, err
	case <-l.done:
		Close(pipe)
		<-finished
		return written, nil
	}
}

// TempFile returns a file in the temporary folder that cannot outlive retryx.
func TempFile() (*os.File, error) {
	named, err := os.CreateTemp("", "retryx-spool-")
	if err != nil {
		return nil, err
	}
	Close(named)
	return os.OpenFile(named.Name(), os.O_RDWR|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0)
}

// FreeSpace returns how many more bytes fit beside a file from TempFile.
func FreeSpace(file *os.File) int64 {
	var free uint64
	folder, err := windows.UTF16PtrFromString(filepath.Dir(file.Name()))
	if err != nil || windows.GetDiskFreeSpaceEx(folder, &free, nil, nil) != nil {
		return math.MaxInt64
	}
	return int64(free)
}
