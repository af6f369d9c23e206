package gitrepo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// restoreFiles makes paths, which are in order and already kept, what the snapshot has.
func (s *Snapshot) restoreFiles(ctx context.Context, paths []string, disk inventory) error {
	// Through a Root, no symbolic link leads a write out of the work tree.
	root, err := os.OpenRoot(s.tree.top)
	if err != nil {
		return err
	}
	defer root.Close()
	saved, err := s.tree.git.listTree(ctx, s.commit)
	if err != nil {
		return err
	}
	own := s.tree.ownPaths()
	paths = slices.DeleteFunc(paths, func(path string) bool {
		// git did not list a file that is not in the commit: it lies in a submodule that is not checked out, say.
		was, existed := s.disk.files[path]
		return existed && !was.mode.IsDir() && saved[path].object == "" || own.covers(path) || disk.skipped[path] && s.tree.isOwnStream(path)
	})
	if err := s.clear(root, paths, disk); err != nil {
		return err
	}
	var files []string
	var failures []error
	for _, path := range paths {
		switch was, existed := s.disk.files[path]; {
		case was.mode.IsDir():
			failures = append(failures, root.MkdirAll(path, 0o700))
		case existed:
			files = append(files, path)
		}
	}
	failures = append(failures, s.writeFiles(ctx, root, files, saved))
	// Folders get their modes last, since one may forbid writing.
	for _, path := range slices.Backward(paths) {
		if was := s.disk.files[path]; was.mode.IsDir() {
			failures = append(failures, setPermissions(root, path, was.mode))
		}
	}
	return errors.Join(failures...)
}

// clear removes what the attempt left at paths. A folder stays while it holds
// ignored files, and so does a file that has changed since it was kept.
func (s *Snapshot) clear(root *os.Root, paths []string, disk inventory) error {
	for _, path := range paths {
		if is := disk.files[path]; is.mode.IsDir() && is.mode&0o700 != 0o700 {
			_ = setPermissions(root, path, is.mode|0o700)
		}
	}
	for _, path := range slices.Backward(paths) {
		is, exists := disk.files[path]
		if !exists || is.mode.IsDir() && s.disk.files[path].mode.IsDir() {
			continue
		}
		// Removing one name of a hard link changes the other's ctime.
		if now, _ := lstat(s.tree.abs(path)); now.size != is.size || now.modified != is.modified {
			continue
		}
		if err := root.Remove(path); err != nil && !is.mode.IsDir() {
			return err
		}
	}
	return nil
}

func setPermissions(root *os.Root, path string, mode fs.FileMode) error {
	info, err := root.Lstat(path)
	if err != nil || info.Mode().Perm() == mode.Perm() || info.Mode()&fs.ModeSymlink != 0 {
		return err
	}
	return root.Chmod(path, mode.Perm()|info.Mode()&(fs.ModeSetgid|fs.ModeSticky))
}

// writeFiles goes on after a file that cannot be written, so that the rest are back.
func (s *Snapshot) writeFiles(ctx context.Context, root *os.Root, files []string, saved map[string]treeEntry) error {
	var request strings.Builder
	for _, path := range files {
		fmt.Fprintln(&request, saved[path].object)
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		writer.CloseWithError(s.tree.git.stream(ctx, strings.NewReader(request.String()), writer, "cat-file", "--batch=%(objectsize)"))
	}()
	answers := bufio.NewReader(reader)
	var failures []error
	for _, path := range files {
		blob := io.LimitedReader{R: answers}
		if _, err := fmt.Fscanln(answers, &blob.N); err != nil {
			return fmt.Errorf("reading %s from %s: %w", path, s.StartRef(), err)
		}
		failures = append(failures, s.writeFile(ctx, root, path, saved[path].object, &blob))
		// What is left of the blob, and the newline after it.
		if _, err := io.CopyN(io.Discard, answers, blob.N+1); err != nil {
			return err
		}
	}
	return errors.Join(failures...)
}

// writeFile never replaces anything: what is still at path has not been kept.
func (s *Snapshot) writeFile(ctx context.Context, root *os.Root, path, object string, blob *io.LimitedReader) error {
	was := s.disk.files[path]
	var err error
	if was.mode&fs.ModeSymlink != 0 {
		var target []byte
		if target, err = io.ReadAll(blob); err == nil {
			err = root.Symlink(string(target), path)
		}
	} else {
		var file *os.File
		if file, err = root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, was.mode); err == nil {
			err = errors.Join(s.writeContent(ctx, file, path, object, blob), file.Close(), setPermissions(root, path, was.mode))
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s cannot be put back: what is in its place is ignored, unreadable or still being written", path)
	}
	if err == nil {
		s.disk.files[path], err = lstat(s.tree.abs(path))
	}
	return err
}

// writeContent tells by the file's old size in which form it was on disk: as
// the blob, with CRLF line ends, or as a checkout would write it.
func (s *Snapshot) writeContent(ctx context.Context, file io.Writer, path, object string, blob *io.LimitedReader) error {
	size := s.disk.files[path].size
	if blob.N == size {
		_, err := io.Copy(file, blob)
		return err
	}
	content, err := io.ReadAll(blob)
	if err != nil {
		return err
	}
	if crlf := bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n")); int64(len(crlf)) == size {
		_, err := file.Write(crlf)
		return err
	}
	return s.tree.git.stream(ctx, nil, file, "cat-file", "--filters", "--path="+path, object)
}
