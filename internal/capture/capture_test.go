package capture

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestKeepsHeadAndTailHoweverTheWritesFall(t *testing.T) {
	t.Parallel()
	const both = HeadSize + TailSize
	random := rand.New(rand.NewPCG(1, 2))
	data := make([]byte, 5*both)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	// With no end of a word, a cut stays where it falls.
	for i := range data {
		data[i] |= 0x40
	}
	for _, size := range []int{0, 1, HeadSize, HeadSize + 1, both, both + 1, 2 * both, len(data)} {
		want := data[:size]
		if size > both {
			want = slices.Concat(data[:HeadSize], []byte("\n"), data[size-TailSize:size])
		}
		for _, longestWrite := range []int{7, HeadSize, TailSize, 3 * TailSize} {
			var buffer Buffer
			for rest := data[:size]; len(rest) > 0; {
				n := min(random.IntN(longestWrite+1), len(rest))
				if wrote, err := buffer.Write(rest[:n]); wrote != n || err != nil {
					t.Fatalf("writing %d bytes gave %d, %v", n, wrote, err)
				}
				rest = rest[n:]
			}
			if !bytes.Equal(buffer.Bytes(), want) {
				t.Errorf("%d bytes in writes of up to %d were kept wrongly", size, longestWrite)
			}
			if held := cap(buffer.head) + cap(buffer.tail); held > 3*both {
				t.Errorf("%d bytes took %d of memory", size, held)
			}
		}
	}
}

func TestACutSplitsNoWord(t *testing.T) {
	t.Parallel()
	for _, unit := range []string{"secret\n", "s3cr%2Ft ", `s3cret"`} {
		for shift := range len(unit) {
			text := []byte(unit[shift:] + strings.Repeat(unit, 2*TailSize/5) + unit[:shift])
			var buffer Buffer
			_, _ = buffer.Write(text)
			whole, end := unit[:len(unit)-1], unit[len(unit)-1:]
			parts := strings.Split(strings.ReplaceAll(string(buffer.Bytes()), end, "\n"), "\n")
			if slices.ContainsFunc(parts[1:len(parts)-1], func(part string) bool { return part != whole }) {
				t.Errorf("%q was split when shifted by %d", unit, shift)
			}
			if tail := Tail(text, 100); !bytes.HasPrefix(tail, []byte(unit)) || len(tail) > 100 {
				t.Errorf("the tail is %q", tail)
			}
		}
	}
}

func TestACutPartsNoSecretFromItsLabel(t *testing.T) {
	t.Parallel()
	const text = "first\npassword: hunter2\nlast\n"
	for size := range len(text) {
		if tail := string(Tail([]byte(text), size)); strings.Contains(tail, "2") && !strings.Contains(tail, "password: hunter2") {
			t.Errorf("the last %d bytes are %q", size, tail)
		}
	}
}
