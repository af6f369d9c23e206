package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// Windows refuses to rename or remove a file that is being read, and to open one
// that is being replaced. robustio repeats such calls until the other side is done.

const (
	privateFile   = 0o600
	privateFolder = 0o700
	// largestFile is far above a full state file or the largest queue item.
	largestFile = 64 << 20
	// mostLinks is Linux's limit on a chain of symbolic links.
	mostLinks = 40
)

// checkRegular fails for a missing file, and refuses all but a regular one, so that a
// FIFO cannot hang retryx and a device is never replaced. Other faults are left to the open.
func checkRegular(path string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return err
	case err == nil && !info.Mode().IsRegular():
		return errors.New("not a regular file")
	case err == nil && info.Size() > largestFile:
		return fmt.Errorf("larger than %d MiB", largestFile>>20)
	}
	return nil
}

func readFile(path string) ([]byte, error) {
	if err := checkRegular(path); err != nil {
		return nil, err
	}
	return robustio.ReadFile(path)
}

// modified returns the zero time for a path that cannot be reached.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func exists(path string) bool { return !modified(path).IsZero() }

// followLinks returns the file that path leads to. Unlike filepath.EvalSymlinks,
// it also follows a link whose target does not exist yet.
func followLinks(path string) string {
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// createFile opens a new private file. See inheritOwner for like.
func createFile(path, like string, flag int) (*os.File, error) {
	file, err := os.OpenFile(path, flag|os.O_CREATE|os.O_EXCL, privateFile)
	if err == nil {
		inheritOwner(file, like)
	}
	return file, err
}

// createFolder makes a private folder and its parents. See inheritOwner for like.
func createFolder(dir, like string) error {
	err := os.Mkdir(dir, privateFolder)
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err = createFolder(parent, like); err == nil {
			err = os.Mkdir(dir, privateFolder)
		}
	}
	if err != nil {
		// Another process may have made it first.
		return os.MkdirAll(dir, privateFolder)
	}
	if folder, err := os.OpenFile(dir, os.O_RDONLY|onlyPlain, 0); err == nil {
		defer folder.Close()
		inheritOwner(folder, like)
	}
	return nil
}

// replaceFile writes content to path so that a crash leaves the old content or
// the new. The caller holds a lock, which lets the temporary file have a fixed
// name: the random names of the usual libraries pile up when writers are killed.
func replaceFile(path, temporary string, content []byte) error {
	if err := removeFile(temporary); err != nil {
		return err
	}
	file, err := createFile(temporary, path, os.O_WRONLY)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = robustio.Rename(temporary, path)
	}
	if err != nil {
		return errors.Join(err, removeFile(temporary))
	}
	return nil
}

func removeFile(path string) error {
	switch err := os.Remove(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case robustio.IsEphemeralError(err):
		return robustio.RemoveAll(path)
	default:
		return err
	}
}

// setAside renames a damaged file to a name that no earlier one has.
func setAside(path string) (string, error) {
	aside := path + ".corrupt-" + currentTime().Format("20060102T150405.000000000")
	return aside, robustio.Rename(path, aside)
}
