package runner

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// input is something of the caller's that every attempt must find unread.
type input interface {
	// open returns the input from its start, for one attempt.
	open() (supply, error)
	// noRerun says why open can no longer do that, if it cannot.
	noRerun() string
	// settle consumes what the last attempt read.
	settle()
	// whole returns all of the input and its size, consuming none of it.
	whole() (io.Reader, int64, error)
	close()
}

type boundInput struct {
	fd int
	input
}

// supply is one attempt's view of an input.
type supply struct {
	file *os.File
	// disposable means that file was opened only for the command to inherit.
	disposable bool
	// feed, if set, keeps file filled.
	feed feed
}

// feed moves input to one command.
type feed interface {
	// awaited returns the files on which data means that run has work to do.
	awaited() []*os.File
	run(ended *latch)
	// failure says why the command got less than the whole input, if it did.
	failure() error
	close()
}

// openInput picks the way to give file to several attempts. With asItIs, each
// finds it as the one before left it.
func openInput(file *os.File, name string, spoolLimit int64, asItIs bool) (input, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, fmt.Errorf("examining %s: %w", name, err)
	}
	mode := info.Mode()
	if mode&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		if lent := newLender(file, mode, name, spoolLimit); lent != nil && !asItIs {
			return lent, nil
		}
		return newSharedPipe(file, name, asItIs), nil
	}
	if mode&(fs.ModeCharDevice|fs.ModeDir) == 0 {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			return &fileInput{file: file, name: name, start: start, asItIs: asItIs}, nil
		}
	}
	return deviceInput{file: file}, nil
}

// stateless is an input with nothing to remember between attempts.
type stateless struct{}

func (stateless) noRerun() string                  { return "" }
func (stateless) settle()                          {}
func (stateless) whole() (io.Reader, int64, error) { return nil, 0, nil }
func (stateless) close()                           {}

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
	commandEnd, feedEnd, err := os.Pipe()
	if err != nil {
		return supply{}, err
	}
	copier := &readerFeed{pipe: feedEnd, done: make(chan struct{})}
	go func() {
		defer close(copier.done)
		// A command need not read all of it.
		_, _ = io.Copy(feedEnd, r.from)
		closeAll(feedEnd)
	}()
	return supply{file: commandEnd, disposable: true, feed: copier}, nil
}

type readerFeed struct {
	pipe *os.File
	done chan struct{}
}

func (*readerFeed) awaited() []*os.File { return nil }
func (*readerFeed) run(*latch)          {}
func (*readerFeed) failure() error      { return nil }
func (f *readerFeed) close() {
	closeAll(f.pipe)
	<-f.done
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
	file         *os.File
	name         string
	start        int64
	asItIs, used bool
}

func (f *fileInput) open() (supply, error) {
	if f.used && !f.asItIs {
		if _, err := f.file.Seek(f.start, io.SeekStart); err != nil {
			return supply{}, fmt.Errorf("rewinding %s: %w", f.name, err)
		}
	}
	f.used = true
	return supply{file: f.file}, nil
}

func (f *fileInput) whole() (io.Reader, int64, error) {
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

// sharedPipe is a pipe or socket that is not replayed, because the user said so
// or because this system cannot show its bytes without consuming them.
type sharedPipe struct {
	stateless
	file   *os.File
	name   string
	asItIs bool
	// unread and complete describe the pipe before any attempt.
	unread   int
	complete bool
}

func newSharedPipe(file *os.File, name string, asItIs bool) *sharedPipe {
	unread, complete := backlog(file)
	return &sharedPipe{file: file, name: name, asItIs: asItIs, unread: unread, complete: complete}
}

func (p *sharedPipe) open() (supply, error) { return supply{file: p.file}, nil }

// noRerun allows a rerun only on proof that nothing was read, which takes a
// writer that had already finished.
func (p *sharedPipe) noRerun() string {
	if unread, _ := backlog(p.file); p.asItIs || p.complete && unread == p.unread {
		return ""
	}
	return p.name + " may have been read and cannot be replayed (give a file, or --stdin none)"
}

func (p *sharedPipe) whole() (io.Reader, int64, error) {
	if p.complete && p.unread == 0 {
		return nil, 0, nil
	}
	return nil, 0, fmt.Errorf("%s is a pipe of which no copy was kept", p.name)
}

// silentInputError is an open pipe with nothing in it, as ssh and CI runners
// leave one. Waiting for it could take for ever.
type silentInputError struct{}

func (silentInputError) Error() string { return "nothing has arrived on stdin, so none is stored" }

func tooLarge(size, limit int64) error {
	return fmt.Errorf("stdin is %d bytes, over the limit of %d", size, limit)
}
