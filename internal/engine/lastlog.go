package engine

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"retryx/internal/plaintext"
)

// logTail is how much of each stream is logged. All of it fits into one argument of a command.
const logTail = 32 << 10

// lastLog returns the path for RETRYX_LAST_LOG. The file is written when that is first asked for.
type lastLog func() string

func (inv *invocation) logOf(streams ...[]byte) lastLog {
	return sync.OnceValue(func() string {
		// It is made anew, so that nothing else can have taken its name.
		_ = os.Remove(inv.logPath())
		file, err := os.OpenFile(inv.logPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return os.DevNull
		}
		defer file.Close()
		for _, stream := range streams {
			if stream = bytes.Trim(stream[max(0, len(stream)-logTail):], "\n"); len(stream) > 0 {
				_, _ = file.WriteString(inv.redactor.Output(strings.ToValidUTF8(plaintext.Of(stream), "")) + "\n")
			}
		}
		return file.Name()
	})
}

func (inv *invocation) logPath() string {
	path, _ := filepath.Abs(filepath.Join(os.TempDir(), "retryx-last-"+string(inv.id)+".log"))
	return path
}

// release frees what the attempts have left for the end of the run.
func (inv *invocation) release(p progress) {
	if p.last.kept.close(); p.log != nil {
		_ = os.Remove(inv.logPath())
	}
}
