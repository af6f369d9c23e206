package shim

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ToolName returns the tool that a shim started as argv0 stands for.
func ToolName(argv0 string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(argv0)), ".exe")
}

// index returns a function that lists the folders in which to look for a tool. Reading
// each folder once is far quicker than trying every tool with every extension in it.
func index(dirs []string) func(name string) []string {
	holders := map[string][]string{}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(cmp.Or(dir, "."))
		for _, entry := range entries {
			name := strings.ToLower(strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())))
			holders[name] = append(holders[name], dir)
		}
	}
	return func(name string) []string { return holders[name] }
}

// edition tells apart the files that have stood at retryx's path, since a hard link keeps the old one.
func edition() string {
	if self() == nil {
		return ""
	}
	return fmt.Sprint(self().Size(), self().ModTime().UnixNano())
}

// link makes a hard link, as a symbolic one takes a privilege. Across volumes it
// copies, and returns the copy for the next shim to link to.
func link(self, path, origin string) (string, error) {
	program := path + ".exe"
	// Programs call a batch file by its full name, such as npm.cmd.
	if extension := strings.ToLower(filepath.Ext(origin)); extension == ".cmd" || extension == ".bat" {
		if err := os.WriteFile(path+extension, []byte(`@"%~dp0`+filepath.Base(program)+"\" %*\r\n"), 0o700); err != nil {
			return "", err
		}
	}
	if os.Link(self, program) == nil {
		return self, nil
	}
	content, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	return program, os.WriteFile(program, content, 0o700)
}

// makePrivate relies on the profile's access rights.
func makePrivate(folder string) error { return os.MkdirAll(folder, 0o700) }
