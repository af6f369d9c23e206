package tool

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// downloads remembers how the places that a program will save to stood before
// an attempt, and undoes what a failed one did there.
type downloads struct {
	// free are the places where nothing was, and taken holds what was at the others.
	free  []string
	taken map[string]fs.FileInfo
	// listed holds the names in the folders where the server picks the name.
	listed map[string][]string
	// planned are the changes that cleanUp makes.
	planned []func()
}

func newDownloads() *downloads {
	return &downloads{taken: map[string]fs.FileInfo{}, listed: map[string][]string{}}
}

// expect notes a place. With numbered, the program goes on to path.1, path.2 and so on while they are taken.
func (d *downloads) expect(path string, numbered bool) {
	for place, number := path, 1; ; place, number = path+"."+strconv.Itoa(number), number+1 {
		info, err := os.Lstat(place)
		switch {
		case err == nil:
			d.taken[place] = info
		case !errors.Is(err, fs.ErrNotExist):
			return
		case !slices.Contains(d.free, place):
			d.free = append(d.free, place)
			return
		}
		if !numbered {
			return
		}
	}
}

// list notes all that is in a folder.
func (d *downloads) list(folder string) {
	if names, ok := namesIn(folder); ok {
		d.listed[filepath.Clean(folder)] = names
	}
}

// namesIn returns the names in order, and none for a folder that is yet to be made.
func namesIn(folder string) (names []string, ok bool) {
	entries, err := os.ReadDir(filepath.Clean(folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err == nil || errors.Is(err, fs.ErrNotExist)
}

// appeared returns what is new in the listed folders, whoever made it.
func (d *downloads) appeared() []string {
	var paths []string
	for folder, before := range d.listed {
		now, _ := namesIn(folder)
		for _, name := range now {
			if _, old := slices.BinarySearch(before, name); !old {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
	}
	return paths
}

// created returns the files that are now at the free places, and those among named that have appeared.
func (d *downloads) created(named []string) []string {
	paths := slices.DeleteFunc(d.appeared(), func(path string) bool { return !slices.Contains(named, path) })
	return slices.DeleteFunc(append(paths, d.free...), func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || !info.Mode().IsRegular() || d.wasThere(info)
	})
}

// wasThere recognises a file that has only been renamed, as a backup is.
func (d *downloads) wasThere(info fs.FileInfo) bool {
	for _, old := range d.taken {
		if os.SameFile(old, info) {
			return true
		}
	}
	return false
}

// plan adds a change, which is dropped if someone else touches the file during the wait for the retry.
func (d *downloads) plan(path string, change func(path string) error) {
	left, err := os.Lstat(path)
	if err != nil || !left.Mode().IsRegular() {
		return
	}
	d.planned = append(d.planned, func() {
		if now, err := os.Lstat(path); err == nil && os.SameFile(left, now) && now.Size() == left.Size() && now.ModTime().Equal(left.ModTime()) {
			_ = change(path)
		}
	})
}

// planRemoval plans to remove the files that the attempt created, and returns them.
func (d *downloads) planRemoval(named []string) []string {
	created := d.created(named)
	for _, path := range created {
		d.plan(path, os.Remove)
	}
	return created
}

// planBackdating makes a file older. A retry that asks only for something newer
// would else take a half-written file for the latest.
func (d *downloads) planBackdating(path string, to time.Time) {
	d.plan(path, func(path string) error { return os.Chtimes(path, time.Time{}, to) })
}

func (d *downloads) cleanUp() {
	for _, change := range d.planned {
		change()
	}
}

// canRemove tries each file's folder, which behind sudo may be closed to retryx.
func (c Call) canRemove(paths []string) bool {
	if !c.isElevated() {
		return true
	}
	for _, path := range paths {
		trial, err := os.CreateTemp(filepath.Dir(path), ".retryx-")
		if err != nil {
			return false
		}
		trial.Close()
		os.Remove(trial.Name())
	}
	return true
}

// remoteName returns the last part of an address's path, as it is written, and its query.
func remoteName(address string) (name, query string) {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	address, _, _ = strings.Cut(address, "#")
	address, query, _ = strings.Cut(address, "?")
	if last := strings.LastIndexByte(address, '/'); last >= 0 {
		name = address[last+1:]
	}
	return name, query
}

// partialFile is the Hazard of a download whose retry would go wrong beside what it left.
const partialFile = "it saved a partial file that retryx cannot safely remove"
