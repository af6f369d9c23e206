package gitrepo

import (
	"io/fs"
	"os"
	"runtime"
	"slices"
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

// inventory is what is on disk: git itself knows nothing of permissions and empty folders.
type inventory struct {
	// files holds files, symbolic links and folders.
	files map[string]fileState
	// skipped is what is there but is not ours to change.
	skipped pathSet
	// repositories are the folders that have a .git of their own. What is in them is not listed.
	repositories []string
}

func (i inventory) skip(path string) {
	delete(i.files, path)
	i.skipped[path] = true
}

// scanner walks a work tree, several folders at a time.
type scanner struct {
	tree *WorkTree
	// skip says what to leave out, with all that is under it.
	skip  func(path string) bool
	group errgroup.Group
	mu    sync.Mutex
	found inventory
}

func (w *WorkTree) scan(expected int, skip func(path string) bool) inventory {
	s := scanner{tree: w, skip: skip, found: inventory{files: make(map[string]fileState, expected), skipped: pathSet{}}}
	s.group.SetLimit(runtime.GOMAXPROCS(0))
	s.visit("")
	_ = s.group.Wait()
	return s.found
}

func (s *scanner) visit(folder string) {
	for _, inner := range s.read(folder) {
		if !s.group.TryGo(func() error { s.visit(inner); return nil }) {
			s.visit(inner)
		}
	}
}

// read records a folder's entries, and returns those that are folders.
func (s *scanner) read(folder string) (folders []string) {
	entries, err := readStates(s.tree.abs(folder))
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.found.skipped[folder] = true
		return nil
	}
	if folder != "" && slices.ContainsFunc(entries, func(e folderEntry) bool { return e.name == ".git" }) {
		s.found.repositories = append(s.found.repositories, folder)
		return nil
	}
	if folder != "" {
		folder += "/"
	}
	for _, entry := range entries {
		name := folder + entry.name
		switch {
		case entry.name == ".git":
		case entry.mode&fs.ModeIrregular != 0 || s.skip(name):
			s.found.skipped[name] = true
		default:
			s.found.files[name] = entry.fileState
			if entry.mode.IsDir() {
				folders = append(folders, name)
			}
		}
	}
	return folders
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
	tick := clockTick
	if newest%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	time.Sleep(min(tick, time.Until(time.Unix(0, newest).Add(tick))))
}
