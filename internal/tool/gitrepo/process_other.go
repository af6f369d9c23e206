//go:build !linux

package gitrepo

// Without /proc, nothing says which files other processes are writing.

func pipelineOutputs() []string { return nil }

func mayBeHeld(_, _ []string) bool { return true }
