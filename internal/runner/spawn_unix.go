//go:build unix

package runner

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	shell       = "/bin/sh"
	defaultPath = "/usr/local/bin:/usr/bin:/bin"
	// closedFD in a descriptor table closes that descriptor in the child.
	closedFD = ^uintptr(0)
)

// spawn starts a command as a shell would. It uses ForkExec because os/exec
// starts a second process just to test the kernel.
func spawn(l launch, attributes *syscall.SysProcAttr) (pid int, err error) {
	path, err := findProgram(cmp.Or(l.path, l.argv[0]), l.env, l.dir)
	if err != nil {
		return 0, explainRefusal(l, "", err)
	}
	setup := &syscall.ProcAttr{Dir: l.dir, Env: l.env, Files: descriptorTable(l.files), Sys: attributes}
	pid, err = syscall.ForkExec(path, l.argv, setup)
	if errors.Is(err, unix.ENOEXEC) && isText(within(l.dir, path)) {
		pid, err = syscall.ForkExec(shell, append([]string{"sh", "--", path}, l.argv[1:]...), setup)
	}
	if err != nil {
		return 0, explainRefusal(l, path, err)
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
		if unix.Stat(within(dir, path), &stat) != nil || stat.Mode&unix.S_IFMT == unix.S_IFDIR {
			continue
		}
		if unix.Access(within(dir, path), unix.X_OK) == nil {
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

func lookupVariable(env []string, name string) (value string, set bool) {
	if i := slices.IndexFunc(env, func(pair string) bool { return isVariable(pair, name) }); i >= 0 {
		return env[i][len(name)+1:], true
	}
	return "", false
}

// isText tells a script without #! from a program for another machine.
func isText(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer closeAll(file)
	start := make([]byte, 128)
	n, _ := file.Read(start)
	firstLine, _, _ := bytes.Cut(start[:n], []byte{'\n'})
	return !bytes.Contains(firstLine, []byte{0})
}

func explainRefusal(l launch, path string, cause error) error {
	name := l.argv[0]
	if l.dir != "" {
		if err := unix.Access(l.dir+"/.", unix.X_OK); err != nil {
			return &fs.PathError{Op: "entering", Path: l.dir, Err: err}
		}
	}
	info, missing := os.Stat(within(l.dir, path))
	switch {
	case slices.Contains([]error{unix.EAGAIN, unix.ENOMEM, unix.EMFILE, unix.ENFILE}, cause):
		return fmt.Errorf("starting %s: %w", name, cause)
	case path == "":
		return startError{NotFound, fmt.Errorf("%s: command not found", name)}
	case errors.Is(cause, unix.ENOENT) && missing == nil:
		return startError{NotFound, fmt.Errorf("%s: its interpreter was not found (check its #! line and line endings)", name)}
	case errors.Is(cause, unix.ENOENT):
		return startError{NotFound, fmt.Errorf("%s: %w", name, cause)}
	case missing == nil && info.IsDir():
		cause = unix.EISDIR
	}
	return startError{NotExecutable, fmt.Errorf("%s: %w", name, cause)}
}

// isInherited reports whether fd is one that retryx was started with, as all
// that it opens itself close on exec.
func isInherited(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return err == nil && flags&unix.FD_CLOEXEC == 0
}

// descriptorTable lays out files so that every other inherited descriptor
// reaches the command too.
func descriptorTable(files []binding) []uintptr {
	table, highest := make([]uintptr, 3), 0
	extendTo := func(last int) {
		for fd := len(table); fd <= last; fd++ {
			table = append(table, closedFD)
			if isInherited(fd) {
				table[fd] = uintptr(fd)
			}
		}
	}
	for _, b := range files {
		extendTo(b.fd)
		table[b.fd], highest = b.file.Fd(), max(highest, fdOf(b.file))
	}
	// ForkExec parks descriptors just above all those in the table, over whatever is there.
	for offset := 1; offset <= len(files)+1; offset++ {
		if fd := max(highest, len(table)) + offset; isInherited(fd) {
			extendTo(fd)
			offset = 0
		}
	}
	return table
}

// startHelper starts a small program that has nothing of retryx's but the
// given stdin and stdout: an inherited lock or pipe must not live on in it.
func startHelper(argv []string, stdin, stdout *os.File, attributes *syscall.SysProcAttr) (pid int, err error) {
	search, _ := os.LookupEnv("PATH")
	path, err := findProgram(argv[0], []string{"PATH=" + defaultPath + ":" + search}, "/")
	if err != nil {
		return 0, err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	defer closeAll(null)
	table := []uintptr{null.Fd(), null.Fd(), null.Fd()}
	for fd, file := range []*os.File{stdin, stdout} {
		if file != nil {
			table[fd] = file.Fd()
		}
	}
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		for fd, _ := strconv.Atoi(entry.Name()); len(table) <= fd; {
			table = append(table, closedFD)
		}
	}
	return syscall.ForkExec(path, argv, &syscall.ProcAttr{Dir: "/", Files: table, Sys: attributes})
}

// reap waits for a child to end.
func reap(pid int) (status unix.WaitStatus) {
	for {
		if _, err := unix.Wait4(pid, &status, 0, nil); !errors.Is(err, unix.EINTR) {
			return status
		}
	}
}

// keepFlowing hands from to a cat that outlives retryx, so that a background
// process is not cut off from its output. With to nil, that output is dropped.
func keepFlowing(from, to *os.File) {
	// In a session of its own, it is spared the signals that the terminal sends.
	pid, err := startHelper([]string{"cat"}, from, to, &syscall.SysProcAttr{Setsid: true})
	if err != nil {
		copyUntilExit(from, to)
		return
	}
	closeAll(from)
	go reap(pid)
}

// Exec replaces retryx with the program at path. It returns only if that fails.
func Exec(path string, argv, env []string) error {
	err := syscall.Exec(path, argv, env)
	if errors.Is(err, unix.ENOEXEC) && isText(path) {
		err = syscall.Exec(shell, append([]string{"sh", "--", path}, argv[1:]...), env)
	}
	return &fs.PathError{Op: "running", Path: path, Err: err}
}
