package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"retryx/internal/location"
)

// What is kept beside the state file has its name, with one of these.
const (
	lockSuffix      = ".lock"
	temporarySuffix = ".tmp"
	historySuffix   = ".history"
)

// Paths returns the files and folders on this machine that hold the state.
func Paths(at location.Location) []string {
	file, err := at.File()
	if err != nil {
		return nil
	}
	queue := queueBeside(file)
	return []string{file, file + lockSuffix, file + temporarySuffix, file + historySuffix, queue.dir, queue.locks}
}

// fileStore keeps everything in one JSON file. The file is only ever replaced
// whole, so reading it needs no lock.
type fileStore struct {
	path string
	// pathErr says why there is no path.
	pathErr error
	// named means that the user chose the path, which may then be another program's file.
	named bool
	warn  func(string)
}

func newFileStore(at location.Location, warn func(string)) *fileStore {
	path, err := at.File()
	return &fileStore{path: path, pathErr: err, named: at.Path != "", warn: warn}
}

func (s *fileStore) Update(ctx context.Context, scope Scope, change Change) error {
	found, err := s.peek(scope)
	if err != nil {
		var all Snapshot
		all, err = s.load()
		found.Records = all.get(scope)
	}
	if needed, err := needsWrite(scope, change, found.Records, err); !needed {
		return err
	}
	return s.rewrite(ctx, func(all Snapshot) bool { return all.update(scope, change) })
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
	if _, err := s.Snapshot(ctx); err != nil || !exists(s.path) {
		return err
	}
	return s.rewrite(ctx, func(all Snapshot) bool {
		changed := len(all.Budgets)+len(all.Targets) > 0
		clear(all.Budgets)
		clear(all.Targets)
		return changed
	})
}

func (s *fileStore) History() History {
	if s.pathErr != nil {
		return History{}
	}
	return History{fileSegments{followLinks(s.path)}, s.warn}
}

func (s *fileStore) Close() error { return nil }

// peek is all that a first-try success does with the file. If it fails, load can say why.
func (s *fileStore) peek(scope Scope) (excerpt, error) {
	if err := cmp.Or(s.pathErr, checkRegular(s.path)); errors.Is(err, fs.ErrNotExist) {
		return excerpt{}, nil
	} else if err != nil {
		return excerpt{}, err
	}
	file, err := openUnpolled(s.path, os.O_RDONLY)
	if err != nil {
		return excerpt{}, err
	}
	defer file.Close()
	return peek(file, scope)
}

func (s *fileStore) load() (Snapshot, error) {
	content, err := readFile(s.path)
	switch err = cmp.Or(s.pathErr, err); {
	case errors.Is(err, fs.ErrNotExist):
		return newSnapshot(), nil
	case err != nil:
		return Snapshot{}, err
	case s.named && isForeign(content):
		return Snapshot{}, errors.New("it holds JSON that retryx did not write, so it is left alone")
	default:
		return decodeDocument(content)
	}
}

// rewrite lets edit change the whole state under the lock.
func (s *fileStore) rewrite(ctx context.Context, edit func(Snapshot) (changed bool)) error {
	// Replace what a link points to, and share its lock, rather than replace the link.
	path := followLinks(s.path)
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
		return replaceFile(path, path+temporarySuffix, content)
	})
}

// createLock makes the lock file if there is none, with the state file's owner.
func createLock(state string) error {
	if exists(state + lockSuffix) {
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
