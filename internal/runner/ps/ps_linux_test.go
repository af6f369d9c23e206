package ps

import (
	"fmt"
	"testing"
)

func FuzzParseStat(f *testing.F) {
	for _, name := range []string{"sleep", "", "a) Z 9 9 (b", "two\nlines", ")"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		parseStat(1, name)
		info, ok := parseStat(42, fmt.Sprintf("42 (%s) S 7 8 9 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 555 0 0\n", name))
		if want := (Process{Pid: 42, Parent: 7, Group: 8, Name: name, Born: 555}); !ok || info != want {
			t.Errorf("read %+v, want %+v", info, want)
		}
	})
}
