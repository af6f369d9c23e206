//go:build !portable

package runner

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"retryx/internal/runner/fd"
	"retryx/internal/testkit"
)

// Each attempt reads further than the last, so the caller must be left exactly the rest.
func TestEveryAttemptReadsFromTheStartAndTheRestIsLeft(t *testing.T) {
	t.Parallel()
	content := noise(5 << 20)
	random := rand.New(rand.NewPCG(1, 2))
	for range 4 {
		for kind, stdin := range sources(t, content) {
			r, size := newRig(t, withStdin(stdin)), 0
			for _, step := range []int{2, 100, 64 << 10, 2 << 20, 2 << 20} {
				size += random.IntN(step)
				result := r.sh(fmt.Sprintf("head -c %d >got", size))
				equal(t, kind+" NoRerun", result.NoRerun, "")
				equal(t, fmt.Sprintf("%s's first %d bytes being right", kind, size), r.read("got") == content[:size], true)
			}
			r.output()
			equal(t, kind+"'s rest being right", string(must(io.ReadAll(stdin))) == content[size:], true)
		}
	}
}

func TestOnlyWhatTheLastAttemptReadOfAShortInputIsConsumed(t *testing.T) {
	t.Parallel()
	stdin, feed := pipe(t)
	must(feed.WriteString("1\n2\n3\n"))
	fd.Close(feed)
	r := newRig(t, withStdin(stdin))
	r.sh("cat")
	r.sh("read line; echo $line")
	equal(t, "stdout", r.output(), "1\n")
	equal(t, "the rest", string(must(io.ReadAll(stdin))), "2\n3\n")
}

func TestSaveInputCopiesAFinishedInputWithoutConsumingIt(t *testing.T) {
	t.Parallel()
	content := "first\n" + noise(100_000)
	for text, left := range map[string]string{"": content, "read line": content[6:], "cat >/dev/null": ""} {
		for kind, stdin := range sources(t, content) {
			r := newRig(t, withStdin(stdin))
			if text != "" {
				r.sh(text)
			}
			r.output()
			var saved bytes.Buffer
			// The writer may need more than one chance to finish on a busy machine.
			testkit.Eventually(t, "the input to be saved", func() bool {
				given, _ := r.SaveInput(&saved, 1<<20)
				return given
			})
			equal(t, kind+" being saved after "+text, saved.String() == content, true)
			_, err := r.SaveInput(io.Discard, 100)
			contains(t, "the error", fmt.Sprint(err), "over the limit")
			equal(t, kind+" being left after "+text, string(must(io.ReadAll(stdin))) == left, true)
		}
	}
}
