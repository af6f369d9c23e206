package runner

import (
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"

	"golang.org/x/term"
)

// sink is one of the caller's outputs.
type sink struct {
	file    *os.File
	name    string
	info    fs.FileInfo
	midLine atomic.Bool
}

func (s *sink) stat() fs.FileInfo {
	if s.info == nil {
		// If this fails, so will the first write, which reports it.
		s.info, _ = s.file.Stat()
	}
	return s.info
}

func (s *sink) isDevice() bool { return s.stat() != nil && s.info.Mode()&fs.ModeCharDevice != 0 }

func (s *sink) isTerminal() bool { return s.isDevice() && term.IsTerminal(int(s.file.Fd())) }

func (s *sink) isNull() bool {
	if !s.isDevice() {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err == nil && os.SameFile(s.info, null)
}

// samePlace reports whether one reader sees what is written to both.
func (s *sink) samePlace(other *sink) bool {
	return sameDestination(s, other) && !s.isNull()
}

func (s *sink) write(p []byte) error {
	if s.file == nil {
		return nil
	}
	if err := writeAll(s.file, p); err != nil {
		return s.failure(err)
	}
	s.midLine.Store(p[len(p)-1] != '\n')
	return nil
}

func (s *sink) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	return len(p), s.write(p)
}

func (s *sink) failure(err error) error { return fmt.Errorf("writing %s: %w", s.name, err) }
