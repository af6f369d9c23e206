//go:build unix

package stream

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"retryx/internal/runner/fd"
)

// wireDescriptorArguments treats what a shell's <(...) names as it does stdin,
// and what >(...) names as it does stdout.
func (s *Streams) wireDescriptorArguments(w *Wiring, words []string) error {
	for _, number := range namedDescriptors(slices.Concat(words, os.Environ())) {
		if !fd.IsInherited(number) {
			continue
		}
		if err := s.wireDescriptor(w, number); err != nil {
			return err
		}
	}
	return nil
}

func (s *Streams) wireDescriptor(w *Wiring, number int) error {
	file, err := s.duplicate(number)
	if err != nil {
		return err
	}
	if fd.AccessMode(file) == unix.O_RDONLY {
		in, err := s.input(number, file, file.Name())
		if err != nil {
			return err
		}
		_, err = w.addInput(in, number)
		return err
	}
	to := &sink{file: file, name: file.Name()}
	if fd.AccessMode(file) == unix.O_WRONLY && to.is(fs.ModeNamedPipe) && !to.samePlace(s.stderr) {
		return w.addRelay(&relay{to: to, hold: s.newHold(to)}, number)
	}
	return nil
}

// duplicate returns retryx's own copy of an inherited descriptor.
func (s *Streams) duplicate(number int) (*os.File, error) {
	name := "/dev/fd/" + strconv.Itoa(number)
	for _, file := range s.duplicates {
		if file.Name() == name {
			return file, nil
		}
	}
	own, err := unix.FcntlInt(uintptr(number), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", name, err)
	}
	file := os.NewFile(uintptr(own), name)
	s.duplicates = append(s.duplicates, file)
	return file, nil
}

// namedDescriptors returns each N above 2 that occurs as /dev/fd/N or /proc/self/fd/N.
func namedDescriptors(words []string) (numbers []int) {
	for _, rest := range words {
		for {
			before, after, found := strings.Cut(rest, "/fd/")
			if !found {
				break
			}
			rest = strings.TrimLeft(after, "0123456789")
			number, err := strconv.ParseInt(after[:len(after)-len(rest)], 10, 32)
			ours := strings.HasSuffix(before, "/dev") || strings.HasSuffix(before, "/proc/self")
			if err == nil && ours && number > 2 && !slices.Contains(numbers, int(number)) {
				numbers = append(numbers, int(number))
			}
		}
	}
	return numbers
}

// namedPipeAmong says that an argument is a named pipe, if one is. A command
// opens that for itself, so a rerun would find it drained, or wait for ever.
func (s *Streams) namedPipeAmong(arguments []string) string {
	for _, argument := range arguments {
		_, value, _ := strings.Cut(argument, "=")
		_, file, _ := strings.Cut(argument, "@")
		for _, path := range [...]string{argument, value, file} {
			if s.isNamedPipe(path) {
				return path + " is a named pipe, which cannot be replayed"
			}
		}
	}
	return ""
}

func (s *Streams) isNamedPipe(path string) bool {
	if path == "" || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") {
		return false
	}
	info, err := os.Stat(fd.Within(s.config.Dir, path))
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}
