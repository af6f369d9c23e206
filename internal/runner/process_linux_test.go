package runner

import (
	"context"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"retryx/internal/runner/fd"
	"retryx/internal/runner/ps"
	"retryx/internal/testkit"
)

func (r *rig) awaitPID(name string) int {
	r.t.Helper()
	testkit.Eventually(r.t, name, func() bool { return strings.HasSuffix(r.read(name), "\n") })
	return must(strconv.Atoi(strings.TrimSpace(r.read(name))))
}

func isAlive(pid int) bool {
	return slices.ContainsFunc(ps.List(), func(p ps.Process) bool { return p.Pid == pid && !p.Dead })
}

func TestStoppingOneSessionSparesAnother(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "setsid")
	attempt := script(`(setsid sh -c 'echo $$ >orphan; exec sleep 600' >/dev/null 2>&1 &); sleep 600`)
	attempt.Timeout = time.Hour
	var orphans []int
	var stops []func() Result
	for range 2 {
		r, ended := newRig(t), make(chan Result)
		ctx, cancel := context.WithCancel(t.Context())
		go func() { ended <- r.Run(ctx, attempt) }()
		orphans = append(orphans, r.awaitPID("orphan"))
		stops = append(stops, func() Result { cancel(); return <-ended })
	}
	equal(t, "the ending", stops[0]().Ending, Interrupted)
	equal(t, "its own orphan living", isAlive(orphans[0]), false)
	equal(t, "the other's orphan living", isAlive(orphans[1]), true)
	stops[1]()
}

func TestWaitingOnAReaderIsNotIdleness(t *testing.T) {
	t.Parallel()
	output, stderr := pipe(t)
	r := newRig(t, func(o *Options) { o.Stderr = stderr })
	attempt := script("head -c 5000000 /dev/zero >&2")
	attempt.IdleTimeout = time.Second
	go func() {
		time.Sleep(2 * attempt.IdleTimeout)
		_, _ = io.Copy(io.Discard, output)
	}()
	equal(t, "the ending", r.Run(t.Context(), attempt).Ending, Exited)
}

// It is not parallel, as it counts what the whole process holds.
func TestManySessionsLeakNothing(t *testing.T) {
	// Finalizers would close leaked files.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	null := must(os.OpenFile(os.DevNull, os.O_WRONLY, 0))
	defer fd.Close(null)
	stdout := must(os.Create(t.TempDir() + "/stdout"))
	defer fd.Close(stdout)
	once := func(attempt Attempt) {
		stdin, feed, _ := fd.Pipe()
		defer fd.Close(stdin, feed)
		_, _ = feed.WriteString("line\n")
		s := Open(Options{Stdin: stdin, Stdout: stdout, Stderr: null, SpoolLimit: 1 << 30})
		defer s.Close()
		s.Run(t.Context(), attempt)
		s.Run(t.Context(), attempt)
		_, _ = s.Flush()
	}
	attempts := []Attempt{
		script("true"), script("read line; echo $line; echo err >&2"), script("sleep 0.01 &"), {Argv: []string{"missing"}},
		script("head -c 1500000 /dev/zero"), {Argv: []string{"sleep", "600"}, Timeout: time.Millisecond},
	}
	count := func(folder string) int { return len(must(os.ReadDir(folder))) }
	once(attempts[1])
	descriptors, threads := count("/proc/self/fd"), count("/proc/self/task")
	var sessions sync.WaitGroup
	for _, attempt := range attempts {
		sessions.Go(func() {
			for range 20 {
				once(attempt)
			}
		})
	}
	sessions.Wait()
	testkit.Eventually(t, "descriptors to be closed and children reaped", func() bool {
		return count("/proc/self/fd") <= descriptors &&
			!slices.ContainsFunc(ps.List(), func(p ps.Process) bool { return p.Parent == os.Getpid() })
	})
	if grown := count("/proc/self/task") - threads; grown > 100 {
		t.Errorf("240 attempts left %d more threads", grown)
	}
}

func TestLeftoversEndAndDaemonsStay(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "setsid")
	r := newRig(t, func(o *Options) { o.KillAfter = 50 * time.Millisecond })
	r.sh(`sh -c 'trap "" TERM; echo $$ >leftover; exec sleep 600' & setsid sh -c 'echo $$ >daemon; exec sleep 600' &`)
	leftover, daemon := r.awaitPID("leftover"), r.awaitPID("daemon")
	defer func() { _ = must(os.FindProcess(daemon)).Kill() }()
	equal(t, "the error", r.EndLeftovers(), nil)
	equal(t, "the leftover living", isAlive(leftover), false)
	equal(t, "the daemon living", isAlive(daemon), true)
}

func TestTheInheritedFileReachesTheCommand(t *testing.T) {
	t.Parallel()
	lock := must(os.Create(t.TempDir() + "/the-lock"))
	defer lock.Close()
	r := newRig(t, func(o *Options) { o.Inherit = lock })
	r.sh("readlink /proc/$$/fd/??")
	contains(t, "its open files", r.output(), lock.Name())
}

func TestAHooksTimeoutDoesNotHurryASlowReader(t *testing.T) {
	t.Parallel()
	output, stdout := pipe(t)
	r := newRig(t, func(o *Options) { o.Stdout = stdout })
	r.sh("head -c 5000000 /dev/zero")
	equal(t, "the hook's ending", r.RunAside(t.Context(), Attempt{Argv: []string{"sleep", "600"}, Timeout: time.Millisecond}).Ending, TimedOut)
	time.AfterFunc(readerGrace+readerGrace/2, func() { _, _ = io.Copy(io.Discard, output) })
	r.output()
}
