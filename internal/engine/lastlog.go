package engine

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"retryx/internal/plaintext"
)

// logTail is how much of each stream is logged. All of it fits into one argument of a command.
const logTail = 32 << 10

// keepLog writes the file that RETRYX_LAST_LOG names, and returns its path, or "" if it cannot.
func (inv *invocation) keepLog(streams ...[]byte) string {
	var text strings.Builder
	for _, stream := range streams {
		if cut := len(stream) - logTail; cut > 0 {
			stream = stream[cut:]
		}
		if stream = bytes.Trim(stream, "\n"); len(stream) > 0 {
			text.WriteString(inv.redactor.Output(strings.ToValidUTF8(plaintext.Of(stream), "")) + "\n")
		}
	}
	// It is made anew, so that nothing else can have taken its name.
	_ = os.Remove(inv.logPath())
	file, err := os.OpenFile(inv.logPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.WriteString(text.String())
	return file.Name()
}

func (inv *invocation) logPath() string {
	path, _ := filepath.Abs(filepath.Join(os.TempDir(), "retryx-last-"+string(inv.id)+".log"))
	return path
}

// release frees what the last attempt left for the end of the run.
func (p progress) release() {
	if p.last.kept.close(); p.log != "" {
		_ = os.Remove(p.log)
	}
}
