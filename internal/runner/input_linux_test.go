package runner

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"retryx/internal/capture"
	"retryx/internal/config"
	"retryx/internal/runner/fd"
)

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func socket(t *testing.T, kind int) (r, w *os.File) {
	t.Helper()
	ends := must(unix.Socketpair(unix.AF_UNIX, kind|unix.SOCK_CLOEXEC, 0))
	r, w = os.NewFile(uintptr(ends[0]), "socket"), os.NewFile(uintptr(ends[1]), "socket")
	t.Cleanup(func() { fd.Close(r, w) })
	return r, w
}

// sources returns stdins of every replayable kind that hold content.
func sources(t *testing.T, content string) map[string]*os.File {
	t.Helper()
	file := must(os.CreateTemp(t.TempDir(), ""))
	t.Cleanup(func() { fd.Close(file) })
	must(file.WriteString("read earlier" + content))
	must(file.Seek(int64(len("read earlier")), io.SeekStart))
	pipeOut, pipeIn := pipe(t)
	socketOut, socketIn := socket(t, unix.SOCK_STREAM)
	for _, in := range []*os.File{pipeIn, socketIn} {
		go func() {
			_, _ = in.WriteString(content)
			fd.Close(in)
		}()
	}
	return map[string]*os.File{"file": file, "pipe": pipeOut, "socket": socketOut}
}

func TestInputPastTheLimitStillArrives(t *testing.T) {
	t.Parallel()
	content := noise(4 << 20)
	for kind, stdin := range sources(t, content) {
		r := newRig(t, withStdin(stdin), func(o *Options) { o.SpoolLimit = 2 << 20 })
		result := r.sh("cat >got")
		equal(t, kind+" arriving whole", r.read("got") == content, true)
		equal(t, kind+" being over the limit", result.NoRerun == "stdin passed --spool-limit", kind != "file")
	}
}

func TestInputThatIsNoByteStreamIsNotRerun(t *testing.T) {
	t.Parallel()
	stdin, feed := socket(t, unix.SOCK_DGRAM)
	must(feed.WriteString("datagram"))
	r := newRig(t, withStdin(stdin))
	contains(t, "NoRerun", r.sh("head -c 8").NoRerun, "stdin may have been read")
	equal(t, "stdout", r.output(), "datagram")
}

func TestInheritedInputIsNotReplayed(t *testing.T) {
	t.Parallel()
	for kind, stdin := range sources(t, "1\n2\n") {
		r := newRig(t, withStdin(stdin), func(o *Options) { o.StdinMode = config.StdinInherit })
		equal(t, kind+" NoRerun", r.sh("read line").NoRerun, "")
		r.sh("cat")
		equal(t, kind+"'s second reading", r.output(), "2\n")
	}
}

func TestAResetConnectionIsNotTheEndOfInput(t *testing.T) {
	t.Parallel()
	stdin, peer := socket(t, unix.SOCK_STREAM)
	// Closing with data unread resets the connection.
	must(stdin.WriteString("unread"))
	fd.Close(peer)
	result := newRig(t, withStdin(stdin)).sh("cat")
	equal(t, "the ending", result.Ending, Broken)
	contains(t, "the error", result.Err.Error(), "reading stdin")
}

func TestSaveInputOfAnOpenPipe(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ written, script, refusal string }{
		"silent":      {"", "true", "<nil>"},
		"unread":      {"1\n", "true", "still being written"},
		"partly read": {"1\n", "read line", "still being written"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stdin, feed := pipe(t)
			must(feed.WriteString(c.written))
			r := newRig(t, withStdin(stdin))
			r.sh(c.script)
			given, err := r.SaveInput(io.Discard, 100)
			equal(t, "given", given, false)
			contains(t, "the error", fmt.Sprint(err), c.refusal)
		})
	}
}

func TestSaveInputOfNothing(t *testing.T) {
	t.Parallel()
	stdins := sources(t, "")
	stdins["null"] = must(os.Open(os.DevNull))
	defer fd.Close(stdins["null"])
	for kind, stdin := range stdins {
		given, err := newRig(t, withStdin(stdin)).SaveInput(io.Discard, 100)
		equal(t, kind+" given", given, false)
		equal(t, kind+" error", err, nil)
	}
}

func TestLongHeldOutputIsWholeAndItsEndIsKept(t *testing.T) {
	t.Parallel()
	content := noise(5 << 20)
	var kept capture.Buffer
	must(kept.Write([]byte(content)))
	for _, limit := range []int64{0, 1000, 3 << 20, 5 << 20, 1 << 30} {
		r := newRig(t, func(o *Options) { o.SpoolLimit = limit })
		r.write("data", content, 0o600)
		result := r.sh("cat data")
		equal(t, "the kept output being right", string(result.Stdout) == string(kept.Bytes()), true)
		equal(t, "passing the limit", strings.Contains(result.NoRerun, "--spool-limit"), limit < 5<<20)
		equal(t, "stdout being whole", r.output() == content, true)
	}
}
