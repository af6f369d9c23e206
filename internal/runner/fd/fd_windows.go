package fd

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

const (
	pipeSize = 1 << 20
	// Windows cannot wait on an anonymous pipe. A silent one is checked after an
	// eighth of the time that it has been silent, but within these bounds.
	shortestPoll = 100 * time.Microsecond
	longestPoll  = 20 * time.Millisecond
)

// Standard binds the three standard streams.
func Standard(stdin, stdout, stderr *os.File) []Binding {
	return []Binding{{0, stdin}, {1, stdout}, {2, stderr}}
}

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

// pipeInfo is FILE_PIPE_LOCAL_INFORMATION. It can be had of either end of a pipe.
type pipeInfo struct {
	_      [5]uint32
	unread uint32
	_      [2]uint32
	state  uint32
	_      uint32
}

func queryPipe(pipe *os.File) (info pipeInfo, err error) {
	const filePipeLocalInformation = 24
	err = windows.NtQueryInformationFile(windows.Handle(pipe.Fd()), new(windows.IO_STATUS_BLOCK),
		(*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), filePipeLocalInformation)
	return info, err
}

// peerIsGone is true of a pipe that is disconnected or closing.
func (info pipeInfo) peerIsGone() bool { return info.state == 1 || info.state == 4 }

// Backlog returns how many bytes wait in a pipe, and whether no more can come.
func Backlog(pipe *os.File) (unread int, complete bool) {
	info, err := queryPipe(pipe)
	return int(info.unread), info.peerIsGone() || errors.Is(err, windows.STATUS_PIPE_BROKEN) || errors.Is(err, windows.STATUS_PIPE_DISCONNECTED)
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

// AwaitComplete returns at once. Only a pipe that is peeked at needs it.
func AwaitComplete(*os.File, time.Duration) {}

// IsByteStream reports whether a pipe is a stream of bytes that can be read.
func IsByteStream(*os.File, bool) bool { return true }

// CanWatch reports whether Backlog and AwaitData work on a pipe. A socket passes
// for one here, as does a pipe of the system under Wine.
func CanWatch(pipe *os.File) bool {
	_, err := queryPipe(pipe)
	return err == nil
}

// HasNoReader reports whether file is a pipe whose other end is closed.
func HasNoReader(file *os.File) bool {
	info, _ := queryPipe(file)
	return info.peerIsGone()
}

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
	if SameObject(windows.Handle(a.Fd()), windows.Handle(b.Fd())) || term.IsTerminal(Of(a)) && term.IsTerminal(Of(b)) {
		return true
	}
	return aInfo.Mode().IsRegular() && os.SameFile(aInfo, bInfo)
}

// SameObject reports whether two handles are copies of one.
func SameObject(a, b windows.Handle) bool {
	compare := compareObjects()
	if compare.Find() != nil {
		return a == b
	}
	status, _, _ := compare.Call(uintptr(a), uintptr(b))
	return status == 0
}

var compareObjects = sync.OnceValue(func() *windows.LazyProc { return windows.NewLazySystemDLL("ntdll.dll").NewProc("NtCompareObjects") })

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
	for began := time.Now(); ; {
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
		select {
		case <-l.done:
		case <-time.After(min(max(time.Since(began)/8, shortestPoll), longestPoll)):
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
