package ps

import (
	"bytes"
	"errors"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// From sys/proc.h and sys/proc_info.h.
const (
	stateStopped = 4
	stateZombie  = 5
	callFDInfo   = 3
	vnodeInfo    = 1
	socketInfo   = 3
	pipeInfo     = 6
)

// Available reports whether processes can be listed.
func Available() bool { return true }

func list() (all []Process) {
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range table {
		all = append(all, describe(&table[i]))
	}
	return all
}

func find(pid int) (Process, bool) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Process{}, false
	}
	return describe(row), true
}

func describe(row *unix.KinfoProc) Process {
	return Process{
		Pid: int(row.Proc.P_pid), Parent: int(row.Eproc.Ppid), Group: int(row.Eproc.Pgid),
		Name: unix.ByteSliceToString(row.Proc.P_comm[:]), Born: row.Proc.P_starttime.Nano(),
		Stopped: row.Proc.P_stat == stateStopped, Dead: row.Proc.P_stat == stateZombie,
	}
}

// Environ returns a process's arguments and then its variables, each ended by a zero byte.
func Environ(pid int) ([]byte, error) {
	words := arguments(pid)
	// The system leaves out the variables of its own programs, and gives no error.
	if !bytes.Contains(words, []byte("\x00PATH=")) {
		return nil, errors.ErrUnsupported
	}
	return words, nil
}

func arguments(pid int) []byte {
	words, _ := unix.SysctlRaw("kern.procargs2", pid)
	return words
}

func programName(pid int) string {
	p, _ := find(pid)
	return p.Name
}

// fdInfo has the start that vnode_fdinfo, socket_fdinfo and pipe_fdinfo share, and room for the rest of each.
type fdInfo struct {
	_      [24]byte
	device uint32
	_      uint32
	inode  uint64
	_      [120]byte
	handle uint64
	// peer is the handle of a pipe's other end.
	peer uint64
	_    [1024]byte
}

func describeFD(pid, fd int, kind uintptr) (info fdInfo, errno syscall.Errno) {
	_, _, errno = syscall.Syscall6(syscall.SYS_PROC_INFO, callFDInfo, uintptr(pid), kind, uintptr(fd), uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	return info, errno
}

// File identifies a file, or one end of a pipe or socket.
func File(pid, fd int) FileID {
	for _, kind := range []uintptr{pipeInfo, socketInfo, vnodeInfo} {
		switch info, errno := describeFD(pid, fd, kind); {
		case errno == 0 && kind == vnodeInfo:
			return FileID{uint64(info.device), info.inode}
		case errno == 0:
			return FileID{inode: info.handle}
		case errno == syscall.EPERM || errno == syscall.ESRCH:
			return FileID{}
		}
	}
	// It is closed, or of a kind that is not shared.
	return FileID{device: uint64(pid), inode: uint64(fd)}
}

// ReadsFrom reports whether a process has the other end of a pipe that this one writes to.
func ReadsFrom(pid int, pipe *os.File) Answer {
	const descriptorsTried = 1024
	ours, errno := describeFD(os.Getpid(), int(pipe.Fd()), pipeInfo)
	if errno != 0 {
		return Unknown
	}
	for fd := range descriptorsTried {
		if theirs, errno := describeFD(pid, fd, pipeInfo); errno == 0 && theirs.handle == ours.peer {
			return Yes
		}
	}
	return No
}
