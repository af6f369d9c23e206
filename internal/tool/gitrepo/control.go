package gitrepo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// operationNames are what git keeps in its folder while a merge, rebase,
// cherry-pick, revert or am is under way.
const operationNames = "MERGE_HEAD MERGE_MSG MERGE_MODE MERGE_RR MERGE_AUTOSTASH AUTO_MERGE SQUASH_MSG " +
	"CHERRY_PICK_HEAD REVERT_HEAD REBASE_HEAD rebase-merge rebase-apply sequencer"

// controlFiles are copies of the index and of the files of an operation under way.
type controlFiles struct {
	// index is nil if there is none yet.
	index []byte
	// indexTime tells git which entries are too new for their file times to be trusted.
	indexTime time.Time
	operation map[string]string
}

func (w *WorkTree) readControlFiles(ctx context.Context) (controlFiles, error) {
	c := controlFiles{operation: map[string]string{}}
	info, err := os.Stat(w.index)
	if err == nil {
		c.indexTime = info.ModTime()
		c.index, err = os.ReadFile(w.index)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c, err
	}
	folder := os.DirFS(w.gitDir)
	for name := range strings.FieldsSeq(operationNames) {
		err := fs.WalkDir(folder, name, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(folder, path)
			c.operation[path] = string(content)
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return c, err
		}
	}
	for _, name := range w.operationRefs() {
		if id, _ := w.git.output(ctx, "rev-parse", "-q", "--verify", name); id != "" {
			c.operation[name] = id
		}
	}
	return c, nil
}

// operationRefs returns those of operationNames that are refs and no files, as they are under reftable.
func (w *WorkTree) operationRefs() []string {
	if isAbsent(filepath.Join(w.gitDir, "reftable")) {
		return nil
	}
	return []string{"MERGE_AUTOSTASH", "AUTO_MERGE", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"}
}

func (c controlFiles) isUnderWay() bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge/onto", "rebase-apply/next"},
		func(name string) bool { return c.operation[name] != "" })
}

// commits returns those that only the operation may refer to. An autostash is someone's uncommitted work.
func (c controlFiles) commits() []string {
	var ids []string
	for _, name := range []string{"MERGE_HEAD", "MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"} {
		ids = append(ids, strings.Fields(c.operation[name])...)
	}
	return ids
}

func (w *WorkTree) restoreOperation(ctx context.Context, c controlFiles) error {
	refs := w.operationRefs()
	for _, name := range refs {
		args := []string{"update-ref", name, c.operation[name]}
		if c.operation[name] == "" {
			args = []string{"update-ref", "-d", name}
		}
		if err := w.git.run(ctx, args...); err != nil {
			return err
		}
	}
	for name := range strings.FieldsSeq(operationNames) {
		if err := os.RemoveAll(filepath.Join(w.gitDir, name)); err != nil {
			return err
		}
	}
	for path, content := range c.operation {
		if slices.Contains(refs, path) {
			continue
		}
		name := filepath.Join(w.gitDir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// restoreIndex replaces the index as git does, through its lock.
func (w *WorkTree) restoreIndex(c controlFiles) error {
	lock, err := createLock(w.index + ".lock")
	if err != nil {
		return err
	}
	_, err = lock.Write(c.index)
	err = errors.Join(err, lock.Close(), os.Chtimes(lock.Name(), c.indexTime, c.indexTime))
	switch {
	case err != nil:
	case c.index == nil:
		err = os.RemoveAll(w.index)
	default:
		if err = os.Rename(lock.Name(), w.index); err == nil {
			return nil
		}
	}
	return errors.Join(err, os.Remove(lock.Name()))
}

// refreshIndex records the files' present times, as git status does when it can.
func (w *WorkTree) refreshIndex(ctx context.Context) {
	_ = w.git.run(ctx, "update-index", "-q", "--unmerged", "--refresh")
}

// createLock waits a little, since editors and prompts run git status at any moment.
func createLock(name string) (*os.File, error) {
	for limit := time.Now().Add(2 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		lock, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) || time.Now().After(limit) {
			return lock, err
		}
	}
}
