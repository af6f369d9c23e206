// Package terminal has no part on Windows, where output reaches a console through a pipe.
package terminal

import (
	"errors"
	"os"
)

// PtyProxy is never made.
type PtyProxy struct{ Master, Slave *os.File }

// OpenPtyProxy always fails.
func OpenPtyProxy(*os.File) (*PtyProxy, error) { return nil, errors.ErrUnsupported }

// Sync does nothing.
func (*PtyProxy) Sync() (resized bool) { return false }

// MirrorModes does nothing.
func (*PtyProxy) MirrorModes() {}

// Close does nothing.
func (*PtyProxy) Close() {}
