//go:build unix

package gitrepo

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func lstat(name string) (fileState, error) { return statAt(unix.AT_FDCWD, name) }

// lstatIn spares the kernel a walk down the whole path for each file of a folder.
func lstatIn(folder *os.File, name string) (fileState, error) { return statAt(int(folder.Fd()), name) }

func statAt(folder int, name string) (fileState, error) {
	var stat unix.Stat_t
	err := unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	for err == unix.EINTR {
		err = unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	if err != nil {
		return fileState{}, &fs.PathError{Op: "lstat", Path: name, Err: err}
	}
	state := fileState{fs.FileMode(stat.Mode).Perm(), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		state = fileState{mode: state.mode | fs.ModeDir}
	case unix.S_IFLNK:
		state.mode |= fs.ModeSymlink
	default:
		state.mode |= fs.ModeIrregular
	}
	return state, nil
}
