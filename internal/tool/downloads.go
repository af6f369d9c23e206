package tool

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// downloads remembers how the places that a program will save to stood before an attempt.
type downloads struct {
	// free are the places where nothing was, and taken holds what was at the others.
	free  []string
	taken map[string]fs.FileInfo
	// listed holds the names in the folders where the server picks the name.
	listed map[string][]string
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

// undo is what is to be done to the files that a failed attempt wrote.
type undo []func()

// add plans a change, which is dropped if someone else touches the file during the wait for the retry.
func (u *undo) add(path string, change func(path string) error) {
	left, err := os.Lstat(path)
	if err != nil || !left.Mode().IsRegular() {
		return
	}
	*u = append(*u, func() {
		if now, err := os.Lstat(path); err == nil && os.SameFile(left, now) && now.Size() == left.Size() && now.ModTime().Equal(left.ModTime()) {
			_ = change(path)
		}
	})
}

func (u *undo) remove(paths []string) {
	for _, path := range paths {
		u.add(path, os.Remove)
	}
}

// backdate makes a file older. A retry that asks only for something newer
// would else take a half-written file for the latest.
func (u *undo) backdate(path string, to time.Time) {
	u.add(path, func(path string) error { return os.Chtimes(path, time.Time{}, to) })
}

func (u *undo) run() {
	for _, step := range *u {
		step()
	}
}

// canRemove tries each file's folder, which behind sudo may be closed to retryx.
func canRemove(paths []string) bool {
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

// partialFile is the Hazard of a download whose retry would go wrong beside what it left.
const partialFile = "it saved a partial file that retryx cannot safely remove"
