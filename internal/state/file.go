package state

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const lockSuffix = ".lock"

// fileStore keeps everything in one JSON file. The file is only ever replaced
// whole, so reading it needs no lock.
type fileStore struct {
	location Location
	warn     func(string)
}

func (s *fileStore) Update(ctx context.Context, scope Scope, change Change) error {
	found, err := s.peek(scope)
	if err != nil {
		var all Snapshot
		all, err = s.load()
		found.Records = all.get(scope)
	}
	if err != nil && !errors.Is(err, errCorrupt) {
		return err
	}
	if err == nil && !scope.MustWrite && !found.changedBy(change) {
		return nil
	}
	return s.rewrite(ctx, func(all Snapshot) bool {
		records, changed := all.get(scope).apply(change)
		all.put(scope, records)
		return changed
	})
}

func (s *fileStore) Troubled(ctx context.Context) (bool, error) {
	if found, err := s.peek(Scope{}); err == nil {
		return found.troubledUntil.After(currentTime()), nil
	}
	all, err := s.Snapshot(ctx)
	return all.troubledUntil().After(currentTime()), err
}

func (s *fileStore) Snapshot(ctx context.Context) (Snapshot, error) {
	all, err := s.load()
	if errors.Is(err, errCorrupt) {
		err = s.rewrite(ctx, func(current Snapshot) bool {
			all = current
			return false
		})
	}
	if err == nil {
		all.prune(currentTime())
	}
	return all, err
}

func (s *fileStore) Clear(ctx context.Context) error {
	if content, err := s.read(); err != nil || len(content) == 0 {
		return err
	}
	return s.rewrite(ctx, func(all Snapshot) bool {
		changed := len(all.Budgets)+len(all.Targets) > 0
		clear(all.Budgets)
		clear(all.Targets)
		return changed
	})
}

func (s *fileStore) Close() error { return nil }

// peek is all that a first-try success does with the file. If it fails, load can say why.
func (s *fileStore) peek(scope Scope) (excerpt, error) {
	path, err := s.location.File()
	if err != nil {
		return excerpt{}, err
	}
	if err := checkRegular(path); errors.Is(err, fs.ErrNotExist) {
		return excerpt{}, nil
	} else if err != nil {
		return excerpt{}, err
	}
	file, err := openUnpolled(path, os.O_RDONLY)
	if err != nil {
		return excerpt{}, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return excerpt{}, err
	}
	return peek(file, size, scope)
}

func (s *fileStore) read() ([]byte, error) {
	path, err := s.location.File()
	if err != nil {
		return nil, err
	}
	content, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// At the default path, whatever is not state is damage.
	if s.location.Path != "" && isForeign(content) {
		return nil, errors.New("it holds JSON that retryx did not write, so it is left alone")
	}
	return content, err
}

func (s *fileStore) load() (Snapshot, error) {
	content, err := s.read()
	if err != nil {
		return Snapshot{}, err
	}
	return decodeDocument(content)
}

// rewrite lets edit change the whole state under the lock.
func (s *fileStore) rewrite(ctx context.Context, edit func(Snapshot) (changed bool)) error {
	path, err := s.location.File()
	if err != nil {
		return err
	}
	// Replace what a link points to, and share its lock, rather than replace the link.
	path = followLinks(path)
	if err := createLock(path); err != nil {
		return err
	}
	return locked(ctx, path+lockSuffix, path, func() error {
		all, err := s.load()
		if errors.Is(err, errCorrupt) {
			all, err = newSnapshot(), s.startAfresh(path, err)
		}
		if err != nil || !edit(all) {
			return err
		}
		all.prune(currentTime())
		content, err := encodeDocument(all)
		if err != nil {
			return err
		}
		return replaceFile(path, path+".tmp", content)
	})
}

// createLock makes the lock file if there is none, with the state file's owner.
func createLock(state string) error {
	if !modified(state + lockSuffix).IsZero() {
		return nil
	}
	if err := createFolder(filepath.Dir(state), state); err != nil {
		return err
	}
	lock, err := createFile(state+lockSuffix, state, os.O_RDONLY)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return lock.Close()
}

func (s *fileStore) startAfresh(path string, cause error) error {
	aside, err := setAside(path)
	if err == nil {
		s.warn(fmt.Sprintf("the state file is corrupt (%v); it is kept as %s, and counting starts afresh", cause, aside))
	}
	return err
}
