//go:build unix

package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// onlyPlain keeps an open from following a link, and from waiting on a FIFO.
const onlyPlain = syscall.O_NOFOLLOW | syscall.O_NONBLOCK

// openUnpolled opens an existing file. Unlike os.OpenFile it does not start the
// runtime's poller, which a first-try success has no other use for.
func openUnpolled(path string, flag int) (*os.File, error) {
	fd, err := syscall.Open(path, flag|syscall.O_CLOEXEC, 0)
	for errors.Is(err, syscall.EINTR) {
		fd, err = syscall.Open(path, flag|syscall.O_CLOEXEC, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	// os.NewFile polls a descriptor that does not block.
	_ = syscall.SetNonblock(fd, false)
	return os.NewFile(uintptr(fd), path), nil
}

// checkPrivate fails if anyone but this user can write to path.
func checkPrivate(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if user, _ := ownerOf(info); user != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user", path)
	}
	if info.Mode().Perm()&0o022 != 0 {
		return fmt.Errorf("other users can write to %s; if you trust what it holds, run chmod go-w on it", path)
	}
	return nil
}

func ownerOf(info fs.FileInfo) (user, group int) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid), int(stat.Gid)
	}
	return os.Geteuid(), os.Getegid()
}

func ownedByAnother(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	user, _ := ownerOf(info)
	return user != os.Geteuid()
}

// inheritOwner gives a file or folder that was just made the owner of like, and
// its permissions if it is a file. If like does not exist, the owner is that of the
// enclosing folder. Otherwise one run under sudo would lock a user out of their state.
// Errors are ignored: only root may give a file away, and some file systems have no owners.
func inheritOwner(made *os.File, like string) {
	model, err := os.Stat(like)
	if err != nil {
		if folder, err := os.Stat(filepath.Dir(made.Name())); err == nil {
			user, _ := ownerOf(folder)
			_ = made.Chown(user, -1)
		}
		return
	}
	if user, group := ownerOf(model); made.Chown(user, group) != nil {
		_ = made.Chown(-1, group)
	}
	if info, err := made.Stat(); err == nil && model.Mode().IsRegular() {
		mode := model.Mode().Perm() | privateFile
		if info.IsDir() {
			// Whoever may read the file may enter the folder.
			mode |= mode & 0o444 >> 2
		}
		_ = made.Chmod(mode)
	}
}

// tryLock locks file until every copy of its descriptor is closed, unless it is locked already.
func tryLock(file *os.File) (held bool, err error) {
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

// syncFolder makes a new name in dir survive a power cut.
func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	// Some network file systems cannot do this; the file itself is safe by now.
	if err = folder.Sync(); errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil
	}
	return errors.Join(err, folder.Close())
}

const appendMode = os.O_WRONLY | os.O_APPEND

// awaitTurnToAppend does nothing: O_APPEND keeps writes apart.
func awaitTurnToAppend(*os.File) {}
