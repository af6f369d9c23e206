package stream

import (
	"errors"
	"fmt"
	"io"
	"time"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/ps"
)

// readAhead gives the command the source's bytes as they come. It needs only plain reads and writes.
func (f *feed) readAhead(ended *fd.Latch) error {
	for f.awaitSource(ended) {
		taken, err := f.replayer.read(usualPipe)
		switch {
		case errors.Is(err, io.EOF):
			f.end()
			return nil
		case err != nil:
			return err
		case !f.write(ended, taken):
			return nil
		}
	}
	return nil
}

// checkNothingLost fails if reading ahead took input from a loop around retryx.
// Where other processes cannot be seen, that is assumed of input that no command began.
func (r *pipeReplayer) checkNothingLost() error {
	if !r.readsAhead() || r.taken <= r.used {
		return nil
	}
	if shared := isShared(r.original); shared == ps.No || shared == ps.Unknown && r.used > 0 {
		return nil
	}
	return fmt.Errorf("%d bytes that the command did not read are gone from %s, which this system cannot put back; "+
		"if they were not for the command, give it --stdin none", r.taken-r.used, r.name)
}

// spoolRest gives the writer a moment to finish, and spools what it writes, to just past limit.
func (r *pipeReplayer) spoolRest(limit int64) (complete bool, err error) {
	r.spool.limit = max(r.spool.limit, limit+usualPipe)
	for end := time.Now().Add(writerTimeout); err == nil && r.overflow == nil && r.taken <= limit; {
		if new(fd.Latch).AwaitData(r.source, nil, max(0, time.Until(end))) != fd.HasData {
			break
		}
		_, err = r.read(usualPipe)
	}
	if errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

// interpose has the caller's pipe copied into one that can be watched.
func (r *pipeReplayer) interpose() error {
	from, to, err := fd.Pipe()
	if err != nil {
		return err
	}
	r.source = from
	go func() {
		defer fd.Close(to)
		if _, err := io.Copy(to, r.original); err != nil {
			r.interposeErr.Store(&err)
		}
	}()
	return nil
}
