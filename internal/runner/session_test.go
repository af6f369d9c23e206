//go:build unix

package runner

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retryx/internal/config"
	"retryx/internal/runner/fd"
)

// The test binary stands in for retryx as the helper that feeds a background process.
func TestMain(m *testing.M) {
	Main(func() (int, os.Signal) { return m.Run(), nil })
}

// rig is a Session whose stdout and stderr are files in its own folder.
type rig struct {
	*Session
	t   *testing.T
	dir string
}

func newRig(t *testing.T, adjust ...func(*Options)) *rig {
	t.Helper()
	r := &rig{t: t, dir: t.TempDir()}
	options := Options{
		Stdout: r.create("stdout"), Stderr: r.create("stderr"), StdinMode: config.StdinNone,
		SpoolLimit: 1 << 30, KillAfter: time.Minute, Dir: r.dir,
	}
	for _, change := range adjust {
		change(&options)
	}
	r.Session = Open(options)
	t.Cleanup(r.Close)
	return r
}

func withStdin(file *os.File) func(*Options) {
	return func(o *Options) { o.Stdin, o.StdinMode = file, config.StdinAuto }
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) create(name string) *os.File {
	file := must(os.Create(filepath.Join(r.dir, name)))
	r.t.Cleanup(func() { fd.Close(file) })
	return file
}

func (r *rig) write(name, content string, mode os.FileMode) {
	r.t.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), mode); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(content)
}

func script(text string) Attempt { return Attempt{Argv: []string{"sh", "-c", text}} }

func (r *rig) sh(text string) Result { return r.Run(r.t.Context(), script(text)) }

// output flushes, and returns all that has reached stdout.
func (r *rig) output() string {
	r.t.Helper()
	if ending, err := r.Flush(); ending != Exited {
		r.t.Fatalf("Flush ended as %v: %v", ending, err)
	}
	return r.read("stdout")
}

func pipe(t *testing.T) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { fd.Close(r, w) })
	return r, w
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %.300v, want %.300v", what, got, want)
	}
}

func contains(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Fatalf("%s is %q, which lacks %q", what, got, want)
	}
}

func TestOnlyTheLastAttemptIsFlushed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	first := r.sh("echo half; printf oops >&2; exit 3")
	equal(t, "the exit code", first.ExitCode, 3)
	equal(t, "the held count", first.Held, 5)
	equal(t, "the kept stdout", string(first.Stdout), "half\n")
	equal(t, "the kept stderr", string(first.Stderr), "oops")
	equal(t, "MidLine", r.MidLine(), true)
	equal(t, "MidLine once told", r.MidLine(), false)
	r.sh("echo whole")
	equal(t, "stdout", r.output(), "whole\n")
	equal(t, "stderr", r.read("stderr"), "oops")
}

func TestAsideLeavesTheStreamsAlone(t *testing.T) {
	t.Parallel()
	stdin, feed := pipe(t)
	must(feed.WriteString("input\n"))
	r := newRig(t, withStdin(stdin))
	r.RunAside(t.Context(), script("cat; echo before"))
	r.sh("head -1")
	r.RunAside(t.Context(), script("cat; echo after"))
	equal(t, "stdout", r.output(), "input\n")
	equal(t, "stderr", r.read("stderr"), "before\nafter\n")
}

func TestAnswerIsStdoutAloneInEveryMode(t *testing.T) {
	t.Parallel()
	for name, adjust := range map[string]func(*Options){
		"held":     func(*Options) {},
		"live":     func(o *Options) { o.StdoutMode = config.StdoutLive },
		"together": func(o *Options) { o.Stdout = o.Stderr },
	} {
		var answer, tapped bytes.Buffer
		attempt := script("echo out; echo err >&2")
		attempt.Answer, attempt.TapStderr = &answer, &tapped
		result := newRig(t, adjust).Run(t.Context(), attempt)
		equal(t, name+" answer", answer.String(), "out\n")
		equal(t, name+" tap", tapped.String(), "err\n")
		equal(t, name+" kept output", string(result.Stdout)+string(result.Stderr), "out\nerr\n")
	}
}

func TestEnvironmentAndDirectory(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	attempt := script(`echo "${HOME-unset} $ADDED $PWD"`)
	attempt.Env = []string{"HOME", "ADDED=old", "ADDED=new"}
	r.Run(t.Context(), attempt)
	equal(t, "stdout", r.output(), "unset new "+r.dir+"\n")
}

// It is not parallel: a file that is open for writing during another test's fork cannot be run.
func TestProgramsAreFoundAsByAShell(t *testing.T) {
	r := newRig(t)
	r.write("bare", "exit $1\n", 0o700)
	r.write("locked", "#!/bin/sh\n", 0o600)
	r.write("foreign", "\x00\x01\x02", 0o700)
	r.write("orphan", "#!/no/such/shell\n", 0o700)
	r.write("true", "#!/bin/sh\nexit 9\n", 0o600)
	for _, c := range []struct {
		name   string
		ending Ending
		exit   int
		cause  string
	}{
		{"./bare", Exited, 7, ""},
		{"bare", Exited, 7, ""},
		{"true", Exited, 0, ""},
		{"missing", NotFound, 0, "command not found"},
		{"", NotFound, 0, "command not found"},
		{"./missing", NotFound, 0, "no such file"},
		{"orphan", NotFound, 0, "interpreter"},
		{"locked", NotExecutable, 0, "permission denied"},
		{"foreign", NotExecutable, 0, "exec format"},
		{"/", NotExecutable, 0, "is a directory"},
	} {
		result := r.Run(t.Context(), Attempt{Argv: []string{c.name, "7"}, Env: []string{"PATH=.:/usr/bin:/bin"}})
		equal(t, c.name+"'s ending", result.Ending, c.ending)
		equal(t, c.name+"'s exit code", result.ExitCode, c.exit)
		if c.cause != "" {
			contains(t, c.name+"'s error", result.Err.Error(), c.cause)
		}
	}
}

func TestAMissingDirectoryIsNotAMissingProgram(t *testing.T) {
	t.Parallel()
	result := newRig(t, func(o *Options) { o.Dir += "/gone" }).sh("true")
	equal(t, "the ending", result.Ending, Broken)
	equal(t, "the cause", errors.Is(result.Err, os.ErrNotExist), true)
}

func TestACancelledContextRunsNothing(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(Interrupt{Signal: os.Interrupt})
	r := newRig(t)
	result := r.Run(ctx, script("echo ran"))
	equal(t, "the ending", result.Ending, Interrupted)
	equal(t, "the signal", result.Signal, os.Interrupt)
	equal(t, "stdout", r.output(), "")
}

func TestLogsOfSessionsThatShareAFolder(t *testing.T) {
	t.Parallel()
	logs := filepath.Join(t.TempDir(), "new", "logs")
	for range 2 {
		r := newRig(t, func(o *Options) { o.LogDir = logs })
		r.sh("echo out1; echo err1 >&2")
		last := r.sh("echo out2; echo err2 >&2")
		equal(t, "the last log", string(must(os.ReadFile(last.Logs[0]))), "out2\n")
	}
	var all []byte
	for _, entry := range must(os.ReadDir(logs)) {
		all = append(all, must(os.ReadFile(filepath.Join(logs, entry.Name())))...)
	}
	equal(t, "the logs", string(all), strings.Repeat("err1\nout1\nerr2\nout2\n", 2))
}

func TestANamedPipeArgumentForbidsARerun(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	equal(t, "NoRerun", r.sh("mkfifo fifo").NoRerun, "")
	result := r.Run(t.Context(), Attempt{Argv: []string{"false", "--data=@fifo"}})
	contains(t, "NoRerun", result.NoRerun, "fifo is a named pipe")
}

func TestPathIsRunUnderTheGivenName(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Run(t.Context(), Attempt{Path: "/bin/sh", Argv: []string{"named", "-c", "echo $0"}})
	equal(t, "stdout", r.output(), "named\n")
}

func TestASilentAsideReadsTheHeldStdout(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sh("head -c 3000000 /dev/zero")
	for text, want := range map[string]string{"wc -c": "3000000", "echo unread": "unread"} {
		aside := script(text + "; echo err >&2")
		aside.Stdin, aside.Silent = r.HeldStdout(), true
		result := r.RunAside(t.Context(), aside)
		equal(t, "its stdout", strings.TrimSpace(string(result.Stdout)), want)
		equal(t, "its stderr", string(result.Stderr), "err\n")
	}
	r.ReplaceStdout(io.MultiReader(strings.NewReader("new"), io.LimitReader(r.HeldStdout(), 1)))
	equal(t, "stdout", r.output(), "new\x00")
	equal(t, "stderr", r.read("stderr"), "")
}

func TestHeldStderrShowsOnlyTheLastAttempt(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(o *Options) { o.HoldStderr = true })
	equal(t, "the kept stderr", string(r.sh("echo out1; echo err1 >&2").Stderr), "err1\n")
	r.sh("echo out2; echo err2 >&2")
	equal(t, "stdout", r.output(), "out2\n")
	equal(t, "stderr", r.read("stderr"), "err2\n")
}

func TestDirectGivesTheCallersOwnFiles(t *testing.T) {
	t.Parallel()
	stdin, _ := pipe(t)
	r := newRig(t, withStdin(stdin), func(o *Options) { o.Direct = true })
	result := r.sh("[ -f /dev/stdout ] && [ -f /dev/stderr ] && echo direct")
	equal(t, "stdout", r.read("stdout"), "direct\n")
	equal(t, "the kept stdout", len(result.Stdout), 0)
}
