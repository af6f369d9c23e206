package engine

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"retryx/internal/capture"
	"retryx/internal/plaintext"
)

// logTail is how much of each stream is logged. All of it fits into one argument of a command.
const logTail = 32 << 10

// privateFiles hand a run's commands what must not stand in their environment.
type privateFiles struct {
	// id keeps the names apart from those of other runs.
	id    string
	paths []string
}

// write returns the path of a file that only this user can read, or else that of the null device.
func (f *privateFiles) write(name, content string) string {
	path, _ := filepath.Abs(filepath.Join(os.TempDir(), "retryx-"+f.id+"-"+name))
	// It is made anew, so that nothing else can have taken its name.
	_ = os.Remove(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return os.DevNull
	}
	defer file.Close()
	if !slices.Contains(f.paths, path) {
		f.paths = append(f.paths, path)
	}
	_, _ = file.WriteString(content)
	return path
}

func (f *privateFiles) remove() {
	for _, path := range f.paths {
		_ = os.Remove(path)
	}
}

// lastLog returns the path for RETRYX_LAST_LOG. The file is written when that is first asked for.
type lastLog func() string

func (inv *invocation) logOf(streams ...[]byte) lastLog {
	return sync.OnceValue(func() string {
		var log strings.Builder
		for _, stream := range streams {
			if stream = bytes.Trim(capture.Tail(stream, logTail), "\n"); len(stream) > 0 {
				log.WriteString(inv.redactor.Output(strings.ToValidUTF8(plaintext.Of(stream), "")) + "\n")
			}
		}
		return inv.files.write("last.log", log.String())
	})
}
