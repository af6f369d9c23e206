//go:build !linux

package ps

import "os"

// Only Linux lists another process's pipes, and shows what it waits for.

// HasPipe is always false.
func HasPipe(_, _ int) bool { return false }

// AwaitsInput is always Unknown.
func AwaitsInput(*os.File) Answer { return Unknown }

// MayAnswer is always true.
func MayAnswer(_, _ *os.File) bool { return true }
