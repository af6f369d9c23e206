package tool

import (
	"os"
	"path/filepath"

	"retryx/internal/command"
)

// sideFolder is a private folder in which a program writes what the caller is not to see.
type sideFolder string

// mayAdd reports whether Begin may add to the command line.
func (c Call) mayAdd(setup Setup) bool { return c.Rewritable() && !setup.Plain && !setup.DryRun }

// newSideFolder returns "" if there can be none. Of other users, only root could write there.
func newSideFolder(c Call) sideFolder {
	if c.isElevated() && command.Scan(c.WithArgs(nil), "").Has("-u --user -R --chroot") {
		return ""
	}
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return ""
	}
	folder, _ := os.MkdirTemp(parent, "retryx-")
	return sideFolder(folder)
}

func (f sideFolder) path(name string) string { return filepath.Join(string(f), name) }

func (f sideFolder) isEmpty() bool {
	entries, _ := os.ReadDir(string(f))
	return len(entries) == 0
}

func (f sideFolder) remove() { os.RemoveAll(string(f)) }

// sudoRefused recognises a rule that allows only the exact command line.
func sudoRefused(c Call, end End) bool {
	refusals := []string{"Sorry, user ", "sudo: a password is required", "sudo: a terminal is required", "doas: Operation not permitted"}
	return c.isElevated() && end.ExitCode == 1 && len(paragraphs(end.text(), refusals)) > 0
}
