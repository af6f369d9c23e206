package ps

import "slices"

// HasPipe reports whether a process has a pipe open as descriptor number.
func HasPipe(pid, number int) bool {
	return slices.ContainsFunc(Descriptors(pid), func(d Descriptor) bool { return d.Number == number && !d.Socket })
}
