package stream

import (
	"fmt"
	"io"
	"io/fs"
	"os"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/ps"
)

// input is something of the caller's that every attempt must find unread.
type input interface {
	// open returns the input from its start, for one attempt.
	open() (supply, error)
	// noRerun says why open can no longer do that, if it cannot.
	noRerun() string
	// commit consumes what the last attempt read.
	commit() error
	// whole returns all of the input and its size. It need not go far past limit.
	whole(limit int64) (io.Reader, int64, error)
	close()
}

type boundInput struct {
	number int
	input
}

// supply is one attempt's view of an input.
type supply struct {
	file *os.File
	// disposable means that file was opened only for the command to inherit.
	disposable bool
	// feed, if set, keeps file filled.
	feed *feed
	// source is the caller's pipe or socket, if the input is one.
	source *os.File
}

// openInput picks the way to give file to several attempts. With inherit, each
// finds it as the one before left it.
func openInput(file *os.File, name string, spoolLimit int64, inherit bool) (input, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, fmt.Errorf("examining %s: %w", name, err)
	}
	mode := info.Mode()
	if mode&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return openPipe(file, name, mode&fs.ModeSocket != 0, spoolLimit, inherit), nil
	}
	if mode&(fs.ModeCharDevice|fs.ModeDir) == 0 {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			return &fileInput{file: file, name: name, start: start, inherit: inherit}, nil
		}
	}
	return deviceInput{file: file}, nil
}

func openPipe(file *os.File, name string, socket bool, spoolLimit int64, inherit bool) input {
	unread, complete := fd.Backlog(file)
	inherited := &inheritedPipe{file: file, name: name, requested: inherit, unread: unread, complete: complete}
	// A socket that seems spent may have an error to report.
	if inherit || unread == 0 && complete && !socket || !fd.IsByteStream(file, socket) {
		return inherited
	}
	replayer := &pipeReplayer{given: file, source: file, name: name, peeker: newPeeker(file, socket), spool: spool{limit: spoolLimit}}
	if replayer.peeker == nil && unread > 0 && isShared(file) == ps.Yes {
		// Reading ahead would take the lines that a "while read" loop has yet to read.
		return inherited
	}
	if !fd.CanWatch(file) && replayer.interpose() != nil {
		return inherited
	}
	return replayer
}

// isShared reports whether a process above retryx has file as its stdin too, and
// may go on to read it. One that only wraps retryx, as timeout does, will not.
func isShared(file *os.File) ps.Answer {
	line := ps.Lineage()
	if len(line) == 0 {
		return ps.Unknown
	}
	for _, ancestor := range line[1:] {
		if ps.Shares(ancestor.Pid, file, 0) == ps.Yes && !ps.IsWrapper(ancestor.Pid) {
			return ps.Yes
		}
	}
	if ps.MayShare(line[0].Parent, file) {
		return ps.Unknown
	}
	return ps.No
}

// IsOwnInput reports whether stdin was meant for this process, and is not the
// rest of what a "while read" loop around it is working through. That is a file
// which nobody has begun, or a pipe that is not known to be shared.
func IsOwnInput(stdin *os.File) bool {
	info, err := stdin.Stat()
	if err != nil {
		return false
	}
	if info.Mode().IsRegular() {
		offset, err := stdin.Seek(0, io.SeekCurrent)
		return err == nil && offset == 0
	}
	return isShared(stdin) != ps.Yes
}

// stateless is an input with nothing to remember between attempts.
type stateless struct{}

func (stateless) noRerun() string                       { return "" }
func (stateless) commit() error                         { return nil }
func (stateless) whole(int64) (io.Reader, int64, error) { return nil, 0, nil }
func (stateless) close()                                {}

type noInput struct{ stateless }

func (noInput) open() (supply, error) {
	null, err := os.Open(os.DevNull)
	return supply{file: null, disposable: true}, err
}

// readerInput is given once, through a pipe.
type readerInput struct {
	stateless
	from io.Reader
}

func (r readerInput) open() (supply, error) {
	f, err := newFeed(r.from, nil)
	if err != nil {
		return supply{}, err
	}
	return supply{file: f.commandEnd, feed: f}, nil
}

// deviceInput is a terminal or the like, which is inherited.
type deviceInput struct {
	stateless
	file *os.File
}

func (d deviceInput) open() (supply, error) { return supply{file: d.file}, nil }

// fileInput is inherited too, and rewound to where it first stood.
type fileInput struct {
	stateless
	file          *os.File
	name          string
	start         int64
	inherit, used bool
}

func (f *fileInput) open() (supply, error) {
	if f.used && !f.inherit {
		if _, err := f.file.Seek(f.start, io.SeekStart); err != nil {
			return supply{}, fmt.Errorf("rewinding %s: %w", f.name, err)
		}
	}
	f.used = true
	return supply{file: f.file}, nil
}

func (f *fileInput) whole(int64) (io.Reader, int64, error) {
	info, err := f.file.Stat()
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is a device", f.name)
	}
	size := max(0, info.Size()-f.start)
	return io.NewSectionReader(f.file, f.start, size), size, nil
}

// inheritedPipe is a pipe or socket that the command reads itself, with no replay.
type inheritedPipe struct {
	stateless
	file *os.File
	name string
	// requested means that the user asked for it, and so accepts reruns.
	requested bool
	// unread and complete describe the pipe before any attempt.
	unread   int
	complete bool
}

func (p *inheritedPipe) open() (supply, error) { return supply{file: p.file, source: p.file}, nil }

// noRerun allows a rerun only on proof that nothing was read, which takes a
// writer that had already finished.
func (p *inheritedPipe) noRerun() string {
	if p.requested || p.complete && (p.unread == 0 || fd.Unread(p.file) == p.unread) {
		return ""
	}
	return p.name + " may have been read and cannot be replayed (give the command a file, or a pipe of its own; or --stdin none if it needs no input)"
}

func (p *inheritedPipe) whole(int64) (io.Reader, int64, error) {
	if p.complete && p.unread == 0 {
		return nil, 0, nil
	}
	return nil, 0, fmt.Errorf("%s is a pipe of which no copy was kept", p.name)
}
