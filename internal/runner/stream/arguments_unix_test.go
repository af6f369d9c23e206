//go:build unix

package stream

import (
	"slices"
	"testing"
)

func TestNamedDescriptors(t *testing.T) {
	t.Parallel()
	words := []string{
		"/dev/fd/63", "--key=/dev/fd/62", "@/proc/self/fd/11", "diff /dev/fd/5 /dev/fd/63",
		"/dev/fd/1", "/dev/fd/", "/dev/fd/x", "/srv/fd/7", "/dev/fd/99999999999",
	}
	if got, want := namedDescriptors(words), []int{63, 62, 11, 5}; !slices.Equal(got, want) {
		t.Errorf("found %v, want %v", got, want)
	}
}
