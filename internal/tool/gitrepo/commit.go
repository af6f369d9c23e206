package gitrepo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// commit describes a commit as changes to another's tree.
type commit struct {
	message string
	// parents may hold "", which is left out, and previousCommit.
	parents []string
	// base is the commit whose tree is changed. By default it is the first parent.
	base    string
	entries []treeEntry
	// files are taken from disk byte for byte, with no filter.
	files map[string]fileState
}

// previousCommit names the commit before this one in the same call of save.
const previousCommit = ":1"

// save writes the commits and points ref at the last, whose id it returns.
// git fast-import needs neither the index nor a user.name, and its cost follows
// the size of the changes, not of the repository.
func (w *WorkTree) save(ctx context.Context, ref string, commits ...commit) (string, error) {
	reader, writer := io.Pipe()
	written := make(chan error, 1)
	go func() {
		defer writer.Close()
		written <- w.writeImport(ctx, bufio.NewWriter(writer), ref, commits)
	}()
	// With --done, a stream that is cut short changes no ref.
	id, err := w.git.with("-c", "core.ignoreCase=false", "-c", "pack.compression=1").
		feed(ctx, reader, "fast-import", "--quiet", "--done", "--force", "--depth=0")
	reader.Close()
	if cause := <-written; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return "", cause
	}
	return id, err
}

func (w *WorkTree) writeImport(ctx context.Context, out *bufio.Writer, ref string, commits []commit) error {
	// An intent-to-add entry refers to the empty blob, which no commit may hold.
	fmt.Fprint(out, "blob\ndata 0\n")
	for _, c := range commits {
		if err := w.writeCommit(ctx, out, ref, c); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "get-mark %s\ndone\n", previousCommit)
	return out.Flush()
}

func (w *WorkTree) writeCommit(ctx context.Context, out io.Writer, ref string, c commit) error {
	fmt.Fprintf(out, "reset %s\ncommit %[1]s\nmark %s\ncommitter retryx <> %d +0000\ndata %d\n%s\n",
		ref, previousCommit, time.Now().Unix(), len(c.message), c.message)
	keyword := "from"
	for i, parent := range c.parents {
		if parent != "" && !slices.Contains(c.parents[:i], parent) {
			fmt.Fprintln(out, keyword, parent)
			keyword = "merge"
		}
	}
	if c.base != "" {
		tree, err := w.git.output(ctx, "rev-parse", c.base+"^{tree}")
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "M 040000 %s \"\"\n", tree)
	}
	// Deletions go first, since a file may take the place of a folder.
	for _, entry := range c.entries {
		if entry.mode == modeAbsent {
			fmt.Fprintln(out, "D", quotePath(entry.path))
		}
	}
	for _, entry := range c.entries {
		if entry.mode != modeAbsent {
			fmt.Fprintln(out, "M", entry.mode, entry.object, quotePath(entry.path))
		}
	}
	for path, state := range c.files {
		if err := w.writeFile(out, path, state); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(out)
	return err
}

func (w *WorkTree) writeFile(out io.Writer, path string, state fileState) error {
	const header = "M %s inline %s\ndata %d\n"
	if state.mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(w.abs(path))
		fmt.Fprintf(out, header+"%s\n", modeSymlink, quotePath(path), len(target), target)
		return err
	}
	file, err := os.Open(w.abs(path))
	if err != nil {
		return err
	}
	defer file.Close()
	mode := modeFile
	if state.mode&0o100 != 0 {
		mode = modeExecutable
	}
	fmt.Fprintf(out, header, mode, quotePath(path), state.size)
	if _, err := io.CopyN(out, file, state.size); err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	return nil
}

func quotePath(path string) string {
	if strings.ContainsAny(path, "\\\"\n") {
		path = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path)
	}
	return `"` + path + `"`
}
