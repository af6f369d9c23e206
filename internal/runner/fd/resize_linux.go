//go:build !portable

package fd

import (
	"maps"
	"os"

	"golang.org/x/sys/unix"
)

// quotaReserve is how much of the user's pipe quota Grow leaves free, in pipes
// of the largest size that Linux allows by default.
const (
	quotaReserve = 4
	largestPipe  = 1 << 20
)

// GrownPipes remembers the pipes that were enlarged for speed. Linux charges
// their size to a quota, past which the user's new pipes get only two pages.
type GrownPipes struct {
	original map[*os.File]int
	active   bool
}

// Grow enlarges those of the files that are pipes, if the quota has room to spare.
func (g *GrownPipes) Grow(size int, files ...*os.File) {
	if g.active = true; g.original == nil {
		g.original = map[*os.File]int{}
	}
	// While the reserve is held here, the kernel refuses whatever would eat into it.
	for range quotaReserve {
		r, w, err := Pipe()
		defer Close(r, w)
		if err != nil || !resize(w, largestPipe) {
			return
		}
	}
	for _, file := range files {
		before, err := unix.FcntlInt(file.Fd(), unix.F_GETPIPE_SZ, 0)
		if err == nil && before < size && resize(file, size) && g.original[file] == 0 {
			g.original[file] = before
		}
	}
}

// Restore gives the pipes their own sizes back. One that holds more than that stays large
// until the next call.
func (g *GrownPipes) Restore() {
	maps.DeleteFunc(g.original, resize)
	g.active = false
}

// Active reports whether Grow has been called since Restore.
func (g *GrownPipes) Active() bool { return g.active }

func resize(pipe *os.File, size int) bool {
	_, err := unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, size)
	return err == nil
}
