package ps

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"retryx/internal/runner/fd"
)

const (
	// Handles are multiples of four, given out from the bottom. MayShare tries this many.
	handleStep, handlesTried = 4, 2048
	largestEnvironment       = 4 << 20
)

// list is not needed, as a job object holds a command's processes.
func list() []Process { return nil }

// arguments are not read, so no process passes for a mere wrapper.
func arguments(int) []byte { return nil }

// inspect calls look with a handle of the process, unless that is gone or out of reach.
func inspect(pid int, access uint32, look func(process windows.Handle) error) error {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|access, false, uint32(pid))
	if err != nil {
		return err
	}
	return errors.Join(look(process), windows.CloseHandle(process))
}

// basicInfo is PROCESS_BASIC_INFORMATION, with no Go pointer into another process.
type basicInfo struct{ _, peb, _, _, _, parent uintptr }

func basicInfoOf(process windows.Handle) (info basicInfo, err error) {
	err = windows.NtQueryInformationProcess(process, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil)
	return info, err
}

func describe(pid int) (p Process, found bool) {
	err := inspect(pid, 0, func(process windows.Handle) error {
		var born, unused windows.Filetime
		info, err := basicInfoOf(process)
		err = errors.Join(err, windows.GetProcessTimes(process, &born, &unused, &unused, &unused))
		p = Process{Pid: pid, Parent: int(info.parent), Born: born.Nanoseconds()}
		return err
	})
	return p, err == nil
}

func find(pid int) (Process, bool) {
	p, found := describe(pid)
	// An orphan keeps its parent's number, which a younger process may have by now.
	if parent, exists := describe(p.Parent); exists && parent.Born > p.Born {
		p.Parent = 0
	}
	return p, found
}

func programName(pid int) string {
	path := make([]uint16, windows.MAX_LONG_PATH)
	size := uint32(len(path))
	_ = inspect(pid, 0, func(process windows.Handle) error {
		return windows.QueryFullProcessImageName(process, 0, &path[0], &size)
	})
	return strings.TrimSuffix(strings.ToLower(filepath.Base(windows.UTF16ToString(path))), ".exe")
}

func readMemory[T uintptr | uint16](process windows.Handle, address uintptr, into []T) error {
	return windows.ReadProcessMemory(process, address, (*byte)(unsafe.Pointer(&into[0])), uintptr(len(into))*unsafe.Sizeof(into[0]), nil)
}

// parameter reads the field at offset in a process's RTL_USER_PROCESS_PARAMETERS.
func parameter(process windows.Handle, offset uintptr) (uintptr, error) {
	info, err := basicInfoOf(process)
	word := []uintptr{info.peb}
	for _, offset := range []uintptr{unsafe.Offsetof(windows.PEB{}.ProcessParameters), offset} {
		if err == nil {
			err = readMemory(process, word[0]+offset, word)
		}
	}
	return word[0], err
}

// Environ returns the variables that a process has now, each ended by a zero byte.
func Environ(pid int) (env []byte, err error) {
	err = inspect(pid, windows.PROCESS_VM_READ, func(process windows.Handle) error {
		var layout windows.RTL_USER_PROCESS_PARAMETERS
		address, err := parameter(process, unsafe.Offsetof(layout.Environment))
		size, _ := parameter(process, unsafe.Offsetof(layout.EnvironmentSize))
		if err != nil || size < 2 || size > largestEnvironment {
			return errors.Join(err, errors.ErrUnsupported)
		}
		block := make([]uint16, size/2)
		err = readMemory(process, address, block)
		env = []byte(string(utf16.Decode(block)))
		return err
	})
	return env, err
}

// isCopy reports whether a handle of another process is a copy of file's.
func isCopy(process, theirs windows.Handle, file *os.File) bool {
	var ours windows.Handle
	if windows.DuplicateHandle(process, theirs, windows.CurrentProcess(), &ours, 0, false, windows.DUPLICATE_SAME_ACCESS) != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(ours) }()
	return fd.SameObject(ours, windows.Handle(file.Fd()))
}

// Shares reports whether a process has file as one of the given standard streams.
func Shares(pid int, file *os.File, numbers ...int) Answer {
	answer := Unknown
	_ = inspect(pid, windows.PROCESS_VM_READ|windows.PROCESS_DUP_HANDLE, func(process windows.Handle) error {
		var layout windows.RTL_USER_PROCESS_PARAMETERS
		for _, number := range numbers {
			theirs, err := parameter(process, unsafe.Offsetof(layout.StandardInput)+uintptr(number)*unsafe.Sizeof(layout.StandardInput))
			if err != nil {
				return err
			}
			if answer = No; isCopy(process, windows.Handle(theirs), file) {
				answer = Yes
				break
			}
		}
		return nil
	})
	return answer
}

// MayShare reports whether a process could read file although Shares does not say
// so. A program here often reads a pipe that it has not made its standard input.
func MayShare(pid int, file *os.File) (holds bool) {
	err := inspect(pid, windows.PROCESS_DUP_HANDLE, func(process windows.Handle) error {
		for i := 1; i <= handlesTried && !holds; i++ {
			holds = isCopy(process, windows.Handle(i*handleStep), file)
		}
		return nil
	})
	return holds || err != nil
}

// ReadsFrom reports whether a process made a pipe that this one writes to, and so is taken to read it.
func ReadsFrom(pid int, pipe *os.File) Answer {
	var maker uint32
	switch {
	case windows.GetNamedPipeServerProcessId(windows.Handle(pipe.Fd()), &maker) != nil:
		return Unknown
	case int(maker) == pid:
		return Yes
	}
	return No
}
