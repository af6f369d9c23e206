package gitrepo

import (
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// clockTick is above the step of the clock that stamps files, on all but old file systems.
const clockTick = 20 * time.Millisecond

// fileState changes whenever a file does. Of a folder it holds only the mode.
type fileState struct {
	mode                    fs.FileMode
	size, modified, changed int64
}

// madeBetween needs both times: a rename or chmod renews one, and touch can set the other.
func (s fileState) madeBetween(began, ended time.Time) bool {
	return min(s.modified, s.changed) >= began.UnixNano() && s.changed <= ended.UnixNano()
}

// inventory is what is on disk: git itself knows nothing of permissions and empty folders.
type inventory struct {
	// files holds the files, symbolic links and folders that load has been asked for.
	files map[string]fileState
	// skipped is what is there but is not ours to change.
	skipped pathSet
	// leftOut has the state of what leavesOut skipped.
	leftOut map[string]fileState
	// repositories are the folders that have a .git of their own. What is in them is not listed.
	repositories []string

	// unloaded has each folder's entries, by its path and a slash. Most runs never roll back, and never need them in files.
	unloaded map[string][]folderEntry
	// leavesOut says what to skip, with all that is under it.
	leavesOut func(path string) bool
}

func (i inventory) skip(path string) {
	delete(i.files, path)
	i.skipped[path] = true
}

func (i inventory) load(prefix string) {
	for _, entry := range i.unloaded[prefix] {
		switch path := prefix + entry.name; {
		case entry.name == ".git":
		case entry.mode&fs.ModeIrregular != 0 || i.leavesOut(path):
			i.skipped[path], i.leftOut[path] = true, entry.fileState
		case !i.skipped[path]:
			i.files[path] = entry.fileState
		}
	}
	delete(i.unloaded, prefix)
}

func (i inventory) loadAll() {
	for prefix := range i.unloaded {
		i.load(prefix)
	}
}

// scanner walks a work tree, several folders at a time.
type scanner struct {
	tree  *WorkTree
	group errgroup.Group
	mu    sync.Mutex
	found inventory
}

func (w *WorkTree) scan(leavesOut func(path string) bool) inventory {
	s := scanner{tree: w, found: inventory{
		files: map[string]fileState{}, skipped: pathSet{}, leftOut: map[string]fileState{},
		unloaded: map[string][]folderEntry{}, leavesOut: leavesOut,
	}}
	s.group.SetLimit(runtime.GOMAXPROCS(0))
	s.visit("")
	_ = s.group.Wait()
	return s.found
}

func (s *scanner) visit(prefix string) {
	for _, entry := range s.read(prefix) {
		if !entry.mode.IsDir() || entry.name == ".git" || s.found.leavesOut(prefix+entry.name) {
			continue
		}
		if inner := prefix + entry.name + "/"; !s.group.TryGo(func() error { s.visit(inner); return nil }) {
			s.visit(inner)
		}
	}
}

// read records a folder's entries, and returns them.
func (s *scanner) read(prefix string) []folderEntry {
	folder := strings.TrimSuffix(prefix, "/")
	entries, err := readStates(s.tree.abs(folder))
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil:
		s.found.skipped[folder] = true
	case folder != "" && slices.ContainsFunc(entries, func(e folderEntry) bool { return e.name == ".git" }):
		s.found.repositories = append(s.found.repositories, folder)
	default:
		s.found.unloaded[prefix] = entries
	}
	return s.found.unloaded[prefix]
}

type folderEntry struct {
	name string
	fileState
}

func readStates(name string) ([]folderEntry, error) {
	folder, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	entries := make([]folderEntry, 0, len(names))
	for _, name := range names {
		state, err := lstatIn(folder, name)
		if err == nil {
			entries = append(entries, folderEntry{name, state})
		} else if !os.IsNotExist(err) {
			return nil, err
		}
	}
	return entries, err
}

// awaitNextTick waits until the file system's clock has passed the newest
// file. A write within the same tick would leave that file's times as they are.
func (i inventory) awaitNextTick() {
	var newest int64
	for _, state := range i.files {
		newest = max(newest, state.changed)
	}
	for _, entries := range i.unloaded {
		for _, entry := range entries {
			newest = max(newest, entry.changed)
		}
	}
	tick := clockTick
	if newest%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	time.Sleep(min(tick, time.Until(time.Unix(0, newest).Add(tick))))
}
