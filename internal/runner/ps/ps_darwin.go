package ps

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// From sys/proc.h and sys/proc_info.h.
const (
	stateStopped = 4
	stateZombie  = 5
	callFDInfo   = 3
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
func Environ(pid int) ([]byte, error) { return unix.SysctlRaw("kern.procargs2", pid) }

func arguments(pid int) []byte {
	words, _ := Environ(pid)
	return words
}

func programName(pid int) string {
	p, _ := find(pid)
	return p.Name
}

// File identifies one end of a pipe. Anything else is taken to be unshared.
func File(pid, fd int) FileID {
	var info struct {
		_      [160]byte
		handle uint64
		_      [16]byte
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, callFDInfo, uintptr(pid), pipeInfo, uintptr(fd), uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	switch errno {
	case 0:
		return FileID{inode: info.handle}
	case syscall.EBADF:
		return FileID{device: uint64(pid), inode: uint64(fd)}
	}
	return FileID{}
}
