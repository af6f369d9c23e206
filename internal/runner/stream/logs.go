package stream

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// logDir keeps a copy of every attempt's output.
type logDir struct {
	path   string
	notify func(message string)
	// run begins each file's name, so that invocations can share the folder.
	run      string
	attempts int
}

func (l *logDir) attach(w *Wiring) error {
	if l.path == "" {
		return nil
	}
	if l.run == "" {
		l.run = fmt.Sprintf("%s-%d", time.Now().UTC().Format("20060102T150405.000000000"), os.Getpid())
	}
	l.attempts++
	if w.stdout == nil {
		return l.create(w, w.stderr, "output")
	}
	if err := l.create(w, w.stdout, "stdout"); err != nil {
		return err
	}
	return l.create(w, w.stderr, "stderr")
}

func (l *logDir) create(w *Wiring, r *relay, extension string) error {
	// Output may hold secrets, so it is for its owner alone.
	if err := os.MkdirAll(l.path, 0o700); err != nil {
		return fmt.Errorf("--log-dir: %w", err)
	}
	name := fmt.Sprintf("%s-attempt-%d.%s", l.run, l.attempts, extension)
	file, err := os.OpenFile(filepath.Join(l.path, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("--log-dir: %w", err)
	}
	w.logs = append(w.logs, file)
	r.observers.add(&logFile{file: file, notify: l.notify})
	return nil
}

// logFile gives up at its first failed write, and says so.
type logFile struct {
	file   *os.File
	notify func(string)
	err    error
}

func (l *logFile) Write(p []byte) (n int, err error) {
	if l.err != nil {
		return 0, l.err
	}
	if n, l.err = l.file.Write(p); l.err != nil {
		go l.notify("--log-dir: the log is incomplete: " + l.err.Error())
	}
	return n, l.err
}
