package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"retryx/internal/location"
)

// mostLiveItems is how many items may wait at once.
const mostLiveItems = 10_000

// An item's file name tells whether it is finished, so counting and draining
// need not open the ones that are.
const (
	liveSuffix     = ".json"
	finishedSuffix = ".done.json"
)

// Queue is a folder with one file for each item. It is safe for concurrent use.
type Queue struct {
	dir string
	// locks is a second folder, for all that is not an item.
	locks string
	warn  func(string)
}

// OpenQueue returns the queue beside the state file. It refuses folders that
// another user can write to, because whoever can write an item can run a command.
func OpenQueue(at location.Location, warn func(message string)) (*Queue, error) {
	if at.None {
		return nil, errors.New("there is no queue under --state none")
	}
	file, err := at.File()
	if err != nil {
		return nil, err
	}
	queue := queueBeside(file)
	queue.warn = warn
	return queue, queue.checkFolders()
}

// queueBeside keeps root's queue apart in another user's folder, as under sudo -E:
// each of the two would refuse a queue that the other had made.
func queueBeside(stateFile string) *Queue {
	parent := filepath.Dir(stateFile)
	dir := filepath.Join(parent, "queue")
	if os.Geteuid() == 0 && checkPrivate(dir) != nil && ownedByAnother(nearestExisting(parent)) {
		dir += ".root"
	}
	return &Queue{dir: dir, locks: dir + ".locks"}
}

func nearestExisting(path string) string {
	for !exists(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return path
}

func (q *Queue) checkFolders() error {
	for _, dir := range []string{q.dir, q.locks} {
		if err := checkPrivate(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("the queue is refused: %w", err)
		}
	}
	return nil
}

// Add stores an item, or merges it into a live one for the same work. Its cost
// does not depend on the length of the queue.
func (q *Queue) Add(ctx context.Context, item Item) (stored Item, err error) {
	if err := createFolder(filepath.Dir(q.dir), ""); err != nil {
		return item, err
	}
	if err := errors.Join(os.MkdirAll(q.dir, privateFolder), os.MkdirAll(q.locks, privateFolder)); err != nil {
		return item, err
	}
	if err := q.checkFolders(); err != nil {
		return item, err
	}
	err = q.locked(ctx, func() error {
		existing, found, err := q.readOrSetAside(item.ID, liveSuffix)
		if found && existing.Live() {
			item.Progress = existing.Repeated(item.Progress, currentTime())
		} else if err == nil {
			err = q.makeRoom()
		}
		if err != nil {
			return err
		}
		if err := q.write(item); err != nil {
			return err
		}
		return errors.Join(removeFile(q.path(item.ID, finishedSuffix)), syncFolder(q.dir))
	})
	return item, err
}

// makeRoom counts one more live item. The tally file's length is an upper bound
// on their number: it only grows, and the folder is counted when it reaches the limit.
func (q *Queue) makeRoom() error {
	tally, err := os.OpenFile(filepath.Join(q.locks, "tally"), os.O_RDWR|os.O_CREATE, privateFile)
	if err != nil {
		return err
	}
	defer tally.Close()
	info, err := tally.Stat()
	if err != nil {
		return err
	}
	live := info.Size()
	if live == 0 || live >= mostLiveItems {
		ids, err := q.ids(liveSuffix)
		if err != nil {
			return err
		}
		live = int64(len(ids))
	}
	if live >= mostLiveItems {
		return fmt.Errorf("the queue is full, with %d items waiting: run retryx queue drain", live)
	}
	return tally.Truncate(live + 1)
}

// Changed returns when an item was last added, changed or removed.
func (q *Queue) Changed() time.Time { return modified(q.dir) }

func (q *Queue) locked(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(q.locks, privateFolder); err != nil {
		return err
	}
	return locked(ctx, filepath.Join(q.locks, "queue"), q.dir, work)
}

func (q *Queue) path(id ItemID, suffix string) string { return filepath.Join(q.dir, string(id)+suffix) }

func (q *Queue) ids(suffix string) ([]ItemID, error) {
	entries, err := os.ReadDir(q.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []ItemID
	for _, entry := range entries {
		if id, found := strings.CutSuffix(entry.Name(), suffix); found && !strings.Contains(id, ".") {
			ids = append(ids, ItemID(id))
		}
	}
	return ids, err
}

func (q *Queue) read(id ItemID, suffix string) (Item, error) {
	path := q.path(id, suffix)
	if err := checkPrivate(path); err != nil {
		return Item{}, err
	}
	content, err := readFile(path)
	if err != nil {
		return Item{}, err
	}
	return decodeItem(content, id)
}

// readOrSetAside reads an item under the lock. A damaged one is set aside, and then not found.
func (q *Queue) readOrSetAside(id ItemID, suffix string) (item Item, found bool, err error) {
	item, err = q.read(id, suffix)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return item, false, nil
	case errors.Is(err, errCorrupt):
		aside, asideErr := setAside(q.path(id, suffix))
		if asideErr == nil {
			q.warn(fmt.Sprintf("queue item %s is damaged (%v); it is set aside as %s", id, err, aside))
		}
		return item, false, asideErr
	}
	return item, err == nil, err
}

// write stores an item under the lock. A finished one is renamed last, so a
// crash never leaves two files for it.
func (q *Queue) write(item Item) error {
	content, err := json.MarshalIndent(storedItem{header{formatVersion}, item}, "", "  ")
	if err != nil {
		return err
	}
	path := q.path(item.ID, liveSuffix)
	if err := replaceFile(path, filepath.Join(q.dir, ".tmp"), append(content, '\n')); err != nil || item.Live() {
		return err
	}
	return robustio.Rename(path, q.path(item.ID, finishedSuffix))
}
