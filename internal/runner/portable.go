//go:build !linux

package runner

import (
	"io/fs"
	"os"
)

// What follows needs system calls that only Linux has. The callers do without.

func newLender(*os.File, fs.FileMode, string, int64) input { return nil }

func growPipe(*os.File) {}

func allocate(_ *os.File, _, _ int64) {}

func (*spool) stage(*os.File, int) int { return 0 }

func (*spool) storeStaged(int) (rest []byte) { return nil }

func sendFile(_, _ *os.File, _ int64) (sent int64) { return 0 }
