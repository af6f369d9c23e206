//go:build unix

package ps

import "os"

// FileID is equal for descriptors that are open on one file. It is zero if unknown.
type FileID struct{ device, inode uint64 }

// OwnFile identifies a file that this process has open.
func OwnFile(file *os.File) FileID { return File(os.Getpid(), int(file.Fd())) }

// Shares reports whether a process has file open as one of the given descriptors.
func Shares(pid int, file *os.File, numbers ...int) Answer {
	ours, answer := OwnFile(file), Unknown
	for _, number := range numbers {
		switch theirs := File(pid, number); {
		case ours == FileID{} || theirs == FileID{}:
		case theirs == ours:
			return Yes
		default:
			answer = No
		}
	}
	return answer
}

// MayShare reports whether a process could read file although Shares does not say so.
// Process 0 is the parent of one that was started from outside its container.
func MayShare(pid int, file *os.File) bool { return pid != 0 && Shares(pid, file, 0) == Unknown }
