//go:build unix

package process

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"retryx/internal/runner/fd"
)

const (
	shell       = "/bin/sh"
	defaultPath = "/usr/local/bin:/usr/bin:/bin"
	// closedFD in a descriptor table closes that descriptor in the child.
	closedFD = ^uintptr(0)
)

// spawn starts a command as a shell would. It uses ForkExec because os/exec
// starts a second process just to test the kernel.
func spawn(c Command, env []string, attributes *syscall.SysProcAttr) (pid int, err error) {
	path, err := findProgram(cmp.Or(c.Path, c.Argv[0]), env, c.Dir)
	if err != nil {
		return 0, explainRefusal(c, "", err)
	}
	setup := &syscall.ProcAttr{Dir: c.Dir, Env: env, Files: descriptorTable(withExtra(c.Files, c.Extra)), Sys: attributes}
	pid, err = syscall.ForkExec(path, c.Argv, setup)
	if errors.Is(err, unix.ENOEXEC) && isText(fd.Within(c.Dir, path)) {
		pid, err = syscall.ForkExec(shell, append([]string{"sh", "--", path}, c.Argv[1:]...), setup)
	}
	if err != nil {
		return 0, explainRefusal(c, path, err)
	}
	return pid, nil
}

// findProgram returns the first executable file called name on PATH, or else
// the first that is not, which then fails to start for its own reason.
func findProgram(name string, env []string, dir string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	search, set := lookupVariable(env, "PATH")
	if !set {
		search = defaultPath
	}
	var unusable string
	for folder := range strings.SplitSeq(search, ":") {
		if folder == "" {
			folder = "."
		}
		path := folder + "/" + name
		var stat unix.Stat_t
		if unix.Stat(fd.Within(dir, path), &stat) != nil || stat.Mode&unix.S_IFMT == unix.S_IFDIR {
			continue
		}
		if unix.Access(fd.Within(dir, path), unix.X_OK) == nil {
			return path, nil
		}
		if unusable == "" {
			unusable = path
		}
	}
	if unusable == "" {
		return "", unix.ENOENT
	}
	return unusable, nil
}

// isText tells a script without #! from a program for another machine.
func isText(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer fd.Close(file)
	start := make([]byte, 128)
	n, _ := file.Read(start)
	firstLine, _, _ := bytes.Cut(start[:n], []byte{'\n'})
	return !bytes.Contains(firstLine, []byte{0})
}

func explainRefusal(c Command, path string, cause error) error {
	name := c.Argv[0]
	if c.Dir != "" {
		if err := unix.Access(c.Dir+"/.", unix.X_OK); err != nil {
			return &fs.PathError{Op: "entering", Path: c.Dir, Err: err}
		}
	}
	info, missing := os.Stat(fd.Within(c.Dir, path))
	switch {
	case slices.Contains([]error{unix.EAGAIN, unix.ENOMEM, unix.EMFILE, unix.ENFILE}, cause):
		return fmt.Errorf("starting %s: %w", name, cause)
	case path == "":
		return commandNotFound(name)
	case errors.Is(cause, unix.ENOENT) && missing == nil:
		return StartError{true, fmt.Errorf("%s: its interpreter was not found (check its #! line and line endings)", name)}
	case errors.Is(cause, unix.ENOENT):
		return StartError{true, fmt.Errorf("%s: %w", name, cause)}
	case missing == nil && info.IsDir():
		cause = unix.EISDIR
	}
	return StartError{false, fmt.Errorf("%s: %w", name, cause)}
}

// withExtra binds extra, if set, to a free descriptor above those that scripts use.
func withExtra(files []fd.Binding, extra *os.File) []fd.Binding {
	if extra == nil {
		return files
	}
	number := 10
	for fd.IsInherited(number) {
		number++
	}
	return append(slices.Clip(files), fd.Binding{Number: number, File: extra})
}

// descriptorTable lays out files so that every other inherited descriptor
// reaches the command too.
func descriptorTable(files []fd.Binding) []uintptr {
	table, highest := make([]uintptr, 3), 0
	extendTo := func(last int) {
		for number := len(table); number <= last; number++ {
			table = append(table, closedFD)
			if fd.IsInherited(number) {
				table[number] = uintptr(number)
			}
		}
	}
	for _, b := range files {
		extendTo(b.Number)
		table[b.Number], highest = b.File.Fd(), max(highest, fd.Of(b.File))
	}
	// ForkExec parks descriptors just above all those in the table, over whatever is there.
	for offset := 1; offset <= len(files)+1; offset++ {
		if number := max(highest, len(table)) + offset; fd.IsInherited(number) {
			extendTo(number)
			offset = 0
		}
	}
	return table
}

// reap waits for a child to end.
func reap(pid int) (status unix.WaitStatus) {
	for {
		if _, err := unix.Wait4(pid, &status, 0, nil); !errors.Is(err, unix.EINTR) {
			return status
		}
	}
}

// Exec replaces retryx with the program at path. It returns only if that fails.
func Exec(path string, argv, env []string) error {
	err := syscall.Exec(path, argv, env)
	if errors.Is(err, unix.ENOEXEC) && isText(path) {
		err = syscall.Exec(shell, append([]string{"sh", "--", path}, argv[1:]...), env)
	}
	return &fs.PathError{Op: "running", Path: path, Err: err}
}
