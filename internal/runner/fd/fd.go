// Package fd holds the operations on pipes and other open files that differ between systems.
package fd

import (
	"os"
	"path/filepath"
	"time"
)

// Forever is a wait's timeout when it has none.
const Forever time.Duration = -1

// Binding gives a command File as its descriptor Number.
type Binding struct {
	Number int
	File   *os.File
}

// Event is what ended a wait for data.
type Event int

// The events of Latch.AwaitData.
const (
	HasData Event = iota
	LatchSet
	ReaderLeft
	TimedOut
)

// Of returns file's descriptor.
func Of(file *os.File) int { return int(file.Fd()) }

// Close closes each file that is not nil.
func Close(files ...*os.File) {
	for _, file := range files {
		if file != nil {
			_ = file.Close()
		}
	}
}

// IsSpent reports whether a pipe is empty and has no writer.
func IsSpent(pipe *os.File) bool {
	unread, complete := Backlog(pipe)
	return unread == 0 && complete
}

// Within returns what path means to a process that runs in dir.
func Within(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	// Joining would clean away a ".." that follows a symbolic link.
	return dir + "/" + path
}
