//go:build unix

package stream

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/process"
)

// feederArgument starts retryx as the helper that feeds a background process.
const feederArgument = "--feed-background-process"

// relayInBackground hands from to a cat that outlives retryx, so that a background
// process is not cut off from its output. With to nil, that output is dropped.
func relayInBackground(from, to *os.File) {
	if process.Detach([]string{"cat"}, from, to) != nil {
		copyUntilExit(from, to)
		return
	}
	fd.Close(from)
}

// release closes retryx's copy of the command's end. It returns what is unread in
// the pipe, and whether a background process could still read more from it.
func (f *feed) release() (unread int, hasReader bool) {
	unread = fd.Unread(f.commandEnd)
	fd.Close(f.commandEnd)
	return unread, f.feedEnd != nil && !fd.HasNoReader(f.feedEnd)
}

// continueInBackground hands the feed to a helper that outlives retryx. A cat
// would not do: it would drain the source for a daemon that never reads.
func (f *feed) continueInBackground(copied int) error {
	stored, err := f.saveUnwritten()
	if err != nil {
		return err
	}
	defer fd.Close(stored)
	self, err := os.Executable()
	if err == nil {
		err = process.Detach([]string{self, feederArgument, strconv.Itoa(copied)}, f.replayer.source, f.feedEnd, nil, stored)
	}
	if err != nil {
		return fmt.Errorf("cannot go on feeding the process that the command left in the background: %w", err)
	}
	return nil
}

// saveUnwritten returns a file with the stored bytes that are not yet in the
// pipe, or nil if there are none.
func (f *feed) saveUnwritten() (*os.File, error) {
	if len(f.unwritten) == 0 && f.stored == nil {
		return nil, nil
	}
	file, err := fd.TempFile()
	if err != nil {
		return nil, err
	}
	if _, err = io.Copy(file, io.MultiReader(bytes.NewReader(f.unwritten), cmp.Or[io.Reader](f.stored, new(bytes.Reader)))); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		fd.Close(file)
	}
	return file, err
}

// ServeAsHelper reports whether args are those of continueInBackground's helper.
// If so, it first feeds stdout from descriptor 3 and stdin until nobody reads it.
func ServeAsHelper(args []string) bool {
	if len(args) != 2 || args[0] != feederArgument {
		return false
	}
	info, err := os.Stdin.Stat()
	// No attempt follows, so it starts as one that has given up spooling.
	replayer := &pipeReplayer{source: os.Stdin, overflow: spoolLimitError{}}
	replayer.peeker = newPeeker(os.Stdin, err == nil && info.Mode()&fs.ModeSocket != 0)
	f := &feed{feedEnd: os.Stdout, stored: os.NewFile(3, "stored"), replayer: replayer}
	f.copied, _ = strconv.Atoi(args[1])
	// It has no stderr, as that would keep the caller's log open.
	if f.run(new(fd.Latch)) == nil && f.feedEnd != nil {
		_ = f.take(f.copied - fd.Unread(f.feedEnd))
	}
	return true
}
