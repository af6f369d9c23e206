//go:build unix

package process

import (
	"os"
	"strconv"
	"syscall"
)

// startHelper starts a small program that has nothing of retryx's but files, as
// its first descriptors: an inherited lock or pipe must not live on in it.
func startHelper(argv []string, files []*os.File, attributes *syscall.SysProcAttr) (pid int, err error) {
	path, err := findProgram(argv[0], []string{"PATH=" + defaultPath + ":" + os.Getenv("PATH")}, "/")
	if err != nil {
		return 0, err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	defer null.Close()
	table := make([]uintptr, max(3, len(files)))
	for number := range table {
		if table[number] = null.Fd(); number < len(files) && files[number] != nil {
			table[number] = files[number].Fd()
		}
	}
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		for number, _ := strconv.Atoi(entry.Name()); len(table) <= number; {
			table = append(table, closedFD)
		}
	}
	return syscall.ForkExec(path, argv, &syscall.ProcAttr{Dir: "/", Files: table, Sys: attributes})
}

// Detach starts a helper that may outlive retryx, with files as its first
// descriptors. A nil file is the null device.
func Detach(argv []string, files ...*os.File) error {
	// In a session of its own, it is spared the signals that the terminal sends.
	pid, err := startHelper(argv, files, &syscall.SysProcAttr{Setsid: true})
	if err == nil {
		go reap(pid)
	}
	return err
}

// ServeAsShell does nothing, as Unix has a shell.
func ServeAsShell([]string) {}
