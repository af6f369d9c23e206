//go:build !linux

package ps

// HasPipe is false where the system does not show another process's descriptors.
func HasPipe(_, _ int) bool { return false }
