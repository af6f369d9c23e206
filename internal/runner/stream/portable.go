//go:build !linux || portable

package stream

import "os"

// What follows needs system calls that only Linux has. The callers do without.

func newPeeker(*os.File, bool) peeker { return nil }

func allocate(_ *os.File, _, _ int64) {}

func deallocate(_ *os.File, _, _ int64) {}

type stagingPipe struct{}

func (stagingPipe) close() {}

func (*spool) stage(*os.File, int) int { return 0 }

func (*spool) storeStaged() (rest []byte) { return nil }

func sendFile(_, _ *os.File, start, _ int64) int64 { return start }
