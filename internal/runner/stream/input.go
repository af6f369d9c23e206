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
	open() (openedInput, error)
	// noRerun says why open can no longer do that, if it cannot.
	noRerun() string
	// commit consumes what the last attempt read.
	commit() error
	// contents returns all of the input and its size. It need not go far past limit.
	contents(limit int64) (io.Reader, int64, error)
	close()
}

// openedInput is an input as one attempt gets it.
type openedInput struct {
	file *os.File
	// feed, if set, keeps file filled.
	feed *feed
	// source is the caller's pipe or socket, if the input is one.
	source *os.File
}

// newInput picks the way to give file to several attempts. With inherit, each
// finds it as the one before left it.
func newInput(file *os.File, name string, spoolLimit int64, inherit bool) (input, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, fmt.Errorf("examining %s: %w", name, err)
	}
	direct, mode := directInput{file: file, name: name, inherit: inherit}, info.Mode()
	if mode&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return newPipeInput(direct, mode&fs.ModeSocket != 0, spoolLimit), nil
	}
	if mode&(fs.ModeCharDevice|fs.ModeDir) == 0 {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			return &directFile{directInput: direct, start: start}, nil
		}
	}
	return direct, nil
}

// newPipeInput replays a pipe or socket, unless that is needless or cannot be done safely.
func newPipeInput(direct directInput, socket bool, spoolLimit int64) input {
	file := direct.file
	unread, complete := fd.Backlog(file)
	unreplayed := directPipe{directInput: direct, unread: unread, complete: complete}
	// A socket that seems spent may have an error to report.
	if direct.inherit || unreplayed.wasSpent() && !socket || !fd.IsByteStream(file, socket) {
		return unreplayed
	}
	replayer := &pipeReplayer{original: file, source: file, name: direct.name, peeker: newPeeker(file, socket), spool: spool{limit: spoolLimit}}
	if replayer.readsAhead() && unread > 0 && isShared(file) == ps.Yes {
		// Reading ahead would take the lines that a "while read" loop has yet to read.
		return unreplayed
	}
	if !fd.CanWatch(file) && replayer.interpose() != nil {
		return unreplayed
	}
	return replayer
}

// directInput is given to the command as it is. By itself it serves for a terminal or the like.
type directInput struct {
	file *os.File
	name string
	// inherit means that the user wants no replay, and accepts reruns without one.
	inherit bool
}

func (d directInput) open() (openedInput, error)             { return openedInput{file: d.file}, nil }
func (directInput) noRerun() string                          { return "" }
func (directInput) commit() error                            { return nil }
func (directInput) contents(int64) (io.Reader, int64, error) { return nil, 0, nil }
func (directInput) close()                                   {}

// directFile is rewound to where it first stood.
type directFile struct {
	directInput
	start  int64
	opened bool
}

func (f *directFile) open() (openedInput, error) {
	if f.opened && !f.inherit {
		if _, err := f.file.Seek(f.start, io.SeekStart); err != nil {
			return openedInput{}, fmt.Errorf("rewinding %s: %w", f.name, err)
		}
	}
	f.opened = true
	return openedInput{file: f.file}, nil
}

func (f *directFile) contents(int64) (io.Reader, int64, error) {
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

// directPipe is a pipe or socket that the command reads itself, with no replay.
type directPipe struct {
	directInput
	// unread and complete describe the pipe before any attempt.
	unread   int
	complete bool
}

func (p directPipe) wasSpent() bool { return p.complete && p.unread == 0 }

func (p directPipe) open() (openedInput, error) {
	return openedInput{file: p.file, source: p.file}, nil
}

// noRerun allows a rerun only on proof that nothing was read, which takes a
// writer that had already finished.
func (p directPipe) noRerun() string {
	if p.inherit || p.wasSpent() || p.complete && fd.Unread(p.file) == p.unread {
		return ""
	}
	return p.name + " may have been read and cannot be replayed (give the command a file, or a pipe of its own; or --stdin none if it needs no input)"
}

func (p directPipe) contents(int64) (io.Reader, int64, error) {
	if p.wasSpent() {
		return nil, 0, nil
	}
	return nil, 0, fmt.Errorf("%s is a pipe of which no copy was kept", p.name)
}
