package ps

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The older calls that x86-64 has beside ppoll and pselect6.
const amd64Poll, amd64Select = 7, 23

// isAwaited reports whether d's process is waiting for data on it.
func (d Descriptor) isAwaited() Answer {
	if d.isInEpollSet() {
		return Yes
	}
	answer := Unknown
	for _, thread := range numbersIn(procPath(d.Pid, "task")) {
		call, err := os.ReadFile(procPath(d.Pid, "task/"+strconv.Itoa(thread)+"/syscall"))
		if err != nil {
			continue
		}
		// A thread that is in no system call has fewer fields, or "running".
		var number, first, second int64
		if _, err := fmt.Sscan(string(call), &number, &first, &second); err == nil && d.isAwaitedBy(number, first, second) {
			return Yes
		}
		answer = No
	}
	return answer
}

// isAwaitedBy decodes a system call's number and its first two arguments.
func (d Descriptor) isAwaitedBy(call, first, second int64) bool {
	const pollEntrySize, mostPolled = 8, 1024
	amd64, number := runtime.GOARCH == "amd64", int64(d.Number)
	switch {
	case call == unix.SYS_READ, call == unix.SYS_READV, call == unix.SYS_SPLICE, call == unix.SYS_RECVFROM, call == unix.SYS_RECVMSG:
		return first == number
	case call == unix.SYS_PSELECT6, amd64 && call == amd64Select:
		bits := d.memory(second+number/8, 1)
		return number < first && len(bits) == 1 && bits[0]>>(number%8)&1 != 0
	case call == unix.SYS_PPOLL, amd64 && call == amd64Poll:
		for set := d.memory(first, min(second, mostPolled)*pollEntrySize); len(set) >= pollEntrySize; set = set[pollEntrySize:] {
			if int64(binary.NativeEndian.Uint32(set)) == number && binary.NativeEndian.Uint16(set[4:])&unix.POLLIN != 0 {
				return true
			}
		}
	}
	return false
}

// memory returns as much of the range as can be read.
func (d Descriptor) memory(address, size int64) []byte {
	file, err := os.Open(procPath(d.Pid, "mem"))
	if err != nil {
		return nil
	}
	defer file.Close()
	content := make([]byte, size)
	n, _ := file.ReadAt(content, address)
	return content[:n]
}

// isInEpollSet looks for lines such as "tfd: 0 events: 19 ..." in the process's fdinfo.
func (d Descriptor) isInEpollSet() bool {
	for _, number := range numbersIn(procPath(d.Pid, "fdinfo")) {
		info, _ := os.ReadFile(procPath(d.Pid, "fdinfo/"+strconv.Itoa(number)))
		for line := range strings.Lines(string(info)) {
			var watched, events int
			if _, err := fmt.Sscanf(line, "tfd: %d events: %x", &watched, &events); err == nil && watched == d.Number && events&unix.EPOLLIN != 0 {
				return true
			}
		}
	}
	return false
}
