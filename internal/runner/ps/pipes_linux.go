package ps

import (
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// Descriptor is a pipe or socket that a process has open.
type Descriptor struct {
	Pid, Number           int
	File                  FileID
	Socket, Reads, Writes bool
}

// Descriptors returns the pipes and sockets of a process.
func Descriptors(pid int) (open []Descriptor) {
	for _, number := range numbersIn(procPath(pid, "fd")) {
		path := procPath(pid, "fd/"+strconv.Itoa(number))
		var file, link unix.Stat_t
		if unix.Stat(path, &file) != nil {
			continue
		}
		// The link's permissions show how the file was opened.
		if kind := file.Mode & unix.S_IFMT; (kind == unix.S_IFIFO || kind == unix.S_IFSOCK) && unix.Lstat(path, &link) == nil {
			open = append(open, Descriptor{
				Pid: pid, Number: number, File: FileID{file.Dev, file.Ino},
				Socket: kind == unix.S_IFSOCK, Reads: link.Mode&unix.S_IRUSR != 0, Writes: link.Mode&unix.S_IWUSR != 0,
			})
		}
	}
	return open
}

// ReadsFrom reports whether a process has the other end of a pipe that this one writes to.
func ReadsFrom(pid int, pipe *os.File) Answer {
	ours := OwnFile(pipe)
	if slices.ContainsFunc(Descriptors(pid), func(d Descriptor) bool { return d.File == ours && d.Reads }) {
		return Yes
	}
	return No
}

// HasPipe reports whether a process has a pipe open as descriptor number.
func HasPipe(pid, number int) bool {
	return slices.ContainsFunc(Descriptors(pid), func(d Descriptor) bool { return d.Number == number && !d.Socket })
}
