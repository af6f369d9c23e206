//go:build !linux || portable

package fd

import "os"

// GrownPipes does nothing, as only Linux can resize a pipe.
type GrownPipes struct{}

// Grow does nothing.
func (*GrownPipes) Grow(int, ...*os.File) {}

// Restore does nothing.
func (*GrownPipes) Restore() {}

// Active is always false.
func (*GrownPipes) Active() bool { return false }
