package ps

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// Available is false where /proc is missing, or is that of another pid namespace.
func Available() bool {
	self, _ := os.Readlink("/proc/self")
	return self == strconv.Itoa(os.Getpid())
}

// numbersIn returns the names in a folder that are numbers.
func numbersIn(folder string) (numbers []int) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func list() (all []Process) {
	if !Available() {
		return nil
	}
	for _, pid := range numbersIn("/proc") {
		if p, ok := find(pid); ok {
			all = append(all, p)
		}
	}
	return all
}

func find(pid int) (Process, bool) {
	if pid == os.Getpid() && !Available() {
		return Process{}, false
	}
	// A process that has just ended has no file.
	stat, _ := os.ReadFile(procPath(pid, "stat"))
	return parseStat(pid, string(stat))
}

// parseStat reads /proc/PID/stat, in which the name may hold any character.
func parseStat(pid int, stat string) (Process, bool) {
	const state, parent, group, threads, startTime = 0, 1, 2, 17, 19
	nameStart, nameEnd := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[nameEnd+1:])
	if nameStart < 0 || nameEnd < nameStart || len(fields) <= startTime {
		return Process{}, false
	}
	p := Process{Pid: pid, Name: stat[nameStart+1 : nameEnd], Stopped: fields[state] == "T"}
	p.Parent, _ = strconv.Atoi(fields[parent])
	p.Group, _ = strconv.Atoi(fields[group])
	p.Born, _ = strconv.ParseInt(fields[startTime], 10, 64)
	// A process whose first thread has ended shows as a zombie while the others run.
	p.Dead = fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1"
	return p, true
}

// Environ returns the variables that a process was started with, each ended by a zero byte.
func Environ(pid int) ([]byte, error) { return os.ReadFile(procPath(pid, "environ")) }

func arguments(pid int) []byte {
	words, _ := os.ReadFile(procPath(pid, "cmdline"))
	return words
}

func programName(pid int) string {
	path, _ := os.Readlink(procPath(pid, "exe"))
	return filepath.Base(path)
}

// File identifies what a process has open as descriptor fd.
func File(pid, fd int) FileID { return identify(procPath(pid, "fd/"+strconv.Itoa(fd))) }

func identify(path string) FileID {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return FileID{}
	}
	return FileID{stat.Dev, stat.Ino}
}
