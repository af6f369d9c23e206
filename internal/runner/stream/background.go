package stream

import (
	"io"
	"os"

	"retryx/internal/runner/fd"
)

// copyUntilExit is the last resort of relayInBackground: it lasts only as long as retryx.
func copyUntilExit(from, to *os.File) {
	go func() {
		defer fd.Close(from)
		_, _ = io.Copy(&sink{file: to}, from)
	}()
}
