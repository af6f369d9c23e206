package stream

import (
	"errors"
	"os"

	"retryx/internal/runner/fd"
)

// Nothing outlives retryx here to serve a background process.

func relayInBackground(from, to *os.File) { copyUntilExit(from, to) }

// release ends the input, as a reader that is blocked would block the count too.
func (f *feed) release() (unread int, hasReader bool) {
	f.end()
	return fd.Unread(f.commandEnd), false
}

func (*feed) continueInBackground(int) error { return errors.ErrUnsupported }

// ServeAsHelper is always false.
func ServeAsHelper([]string) bool { return false }

// Windows has no /dev/fd and no named pipes among ordinary files.

func (*Streams) wireDescriptorArguments(*Wiring, []string) error { return nil }
func (*Streams) namedPipeAmong([]string) string                  { return "" }
