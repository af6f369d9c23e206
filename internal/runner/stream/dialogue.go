package stream

import (
	"os"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/ps"
)

type dialogueError struct{}

func (dialogueError) Error() string { return "is one side of a dialogue, and has been sent" }

// dialogueDetector notices that a command waits for an answer to output that is
// being held, as git-receive-pack and a language server would.
type dialogueDetector struct {
	stdin  openedInput
	stdout *os.File
	// given is how much input the command had been given at the last check.
	given int64
}

// isDeadlocked reports whether, with no input since the last call, the command
// waits for some from a process that reads its output.
func (d *dialogueDetector) isDeadlocked() bool {
	before := d.given
	if d.stdin.feed != nil {
		d.given = d.stdin.feed.given.Load()
	}
	if unread, complete := fd.Backlog(d.stdin.source); d.given != before || unread > 0 || complete {
		return false
	}
	// Where waiting cannot be seen, it is assumed of a command that has taken input.
	waiting := ps.AwaitsInput(d.stdin.file)
	return (waiting == ps.Yes || waiting == ps.Unknown && d.given > 0) && ps.MayAnswer(d.stdin.source, d.stdout)
}
