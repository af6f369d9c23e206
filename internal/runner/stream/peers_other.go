//go:build !linux

package stream

import (
	"os"

	"retryx/internal/runner/ps"
)

// Only Linux shows who is at the other end of a pipe, and what a process waits for.

func awaitsInput(*os.File) ps.Answer { return ps.Unknown }

func mayAnswer(_, _ *os.File) bool { return true }
