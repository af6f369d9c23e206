package stream

import (
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"

	"golang.org/x/term"

	"retryx/internal/runner/fd"
)

// sink is one of the caller's outputs. With no file, it discards.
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

func (s *sink) is(kinds fs.FileMode) bool { return s.stat() != nil && s.info.Mode()&kinds != 0 }

func (s *sink) isPipe() bool { return s.is(fs.ModeNamedPipe | fs.ModeSocket) }

func (s *sink) isTerminal() bool { return s.is(fs.ModeCharDevice) && term.IsTerminal(fd.Of(s.file)) }

func (s *sink) isNull() bool {
	// On Windows, os.SameFile finds all devices alike.
	if !s.is(fs.ModeCharDevice) || s.isTerminal() {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err == nil && os.SameFile(s.info, null)
}

// samePlace reports whether one reader sees what is written to both.
func (s *sink) samePlace(other *sink) bool {
	return s.stat() != nil && other.stat() != nil && fd.SameFile(s.file, other.file, s.info, other.info) && !s.isNull()
}

func (s *sink) write(p []byte) error {
	if s.file == nil || len(p) == 0 {
		return nil
	}
	if err := fd.WriteAll(s.file, p); err != nil {
		return fmt.Errorf("writing %s: %w", s.name, err)
	}
	s.midLine.Store(p[len(p)-1] != '\n')
	return nil
}

func (s *sink) Write(p []byte) (int, error) {
	if err := s.write(p); err != nil {
		return 0, err
	}
	return len(p), nil
}
