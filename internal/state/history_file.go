package state

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// fileSegments is a folder beside the state file, with a file for each segment.
type fileSegments struct{ state string }

func (f fileSegments) path(name string) string { return filepath.Join(f.state+historySuffix, name) }

// append relies on O_APPEND, under which concurrent writes do not overlap.
func (f fileSegments) append(ctx context.Context, name string, record []byte) (int64, error) {
	file, err := f.open(ctx, name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	awaitTurnToAppend(file)
	if _, err := file.Write(record); err != nil {
		return 0, err
	}
	return file.Seek(0, io.SeekCurrent)
}

// open opens a segment for appending. Between two tries, another writer may
// create the file or rename it.
func (f fileSegments) open(ctx context.Context, name string) (file *os.File, err error) {
	const flag, tries = appendMode | onlyPlain, 5
	for range tries {
		if file, err = openUnpolled(f.path(name), flag); !errors.Is(err, fs.ErrNotExist) && !robustio.IsEphemeralError(err) {
			return file, err
		}
		if err := createFolder(f.path(""), f.state); err != nil {
			return nil, err
		}
		if file, err = createFile(f.path(name), f.state, flag); err == nil {
			// Files do not expire of themselves.
			_ = History{segments: f}.prune(ctx, prunedSize)
			return file, nil
		}
	}
	return nil, err
}

func (f fileSegments) list(context.Context) ([]segment, error) {
	entries, err := os.ReadDir(f.path(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var segments []segment
	for _, entry := range entries {
		_, isSegment := dayOfSegment(entry.Name())
		if info, err := entry.Info(); err == nil && isSegment && info.Mode().IsRegular() {
			segments = append(segments, segment{entry.Name(), info.Size()})
		}
	}
	return segments, err
}

func (f fileSegments) read(_ context.Context, name string) (string, error) {
	content, err := readFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

func (f fileSegments) rename(_ context.Context, from, to string) error {
	return robustio.Rename(f.path(from), f.path(to))
}

func (f fileSegments) remove(_ context.Context, name string) error { return removeFile(f.path(name)) }
