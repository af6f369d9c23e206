//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"retryx/internal/testkit"
)

// untilThird ends a script so that only its third attempt succeeds.
const untilThird = `; [ $RETRYX_ATTEMPT = 3 ]`

// shellCase is a bash script and what it must print. Retries do not wait.
type shellCase struct{ name, script, want string }

func runShellCases(t *testing.T, cases []shellCase) {
	t.Helper()
	runShellCasesWith(t, (*sandbox).bash, cases)
}

func runShellCasesWith(t *testing.T, run func(s *sandbox, script string) result, cases []shellCase) {
	t.Helper()
	t.Parallel()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.env = append(s.env, "RETRYX_DELAY=0")
			if got := run(s, c.script); got.stdout != c.want {
				t.Errorf("stdout is %.500q, want %q; stderr:\n%.2000s", got.stdout, c.want, got.stderr)
			}
		})
	}
}

func TestStreamsOfHeldOutput(t *testing.T) {
	runShellCases(t, []shellCase{
		{"only the last attempt", `x=$(retryx run -- sh -c 'echo try $RETRYX_ATTEMPT` + untilThird + `'); echo "$x"`, "try 3\n"},
		{"the last failure's too", `retryx run -n 1 -- sh -c 'echo try $RETRYX_ATTEMPT; exit 4'; echo $?`, "try 2\n4\n"},
		{"dropped output stays off stderr", `retryx run -- sh -c 'echo "a"b$RETRYX_ATTEMPT` + untilThird + `' 2>err; grep -c '^ab' err`, "ab3\n0\n"},
		{"binary data", `head -c 5000001 /dev/urandom >data
			retryx run -- sh -c 'cat data` + untilThird + `' | cmp - data &&
			retryx run -- cat data >file && cmp file data &&
			retryx run -- cat data >>appended && cmp appended data &&
			retryx run -- sh -c 'cat data >&2' 2>err && cmp err data && echo same`, "same\n"},
		{"reopening stdout", `retryx run -- sh -c 'echo 1; echo 2 >/dev/stdout; echo 3' >out; cat out`, "1\n2\n3\n"},
		{"live on request", `retryx run --stdout live -- sh -c 'echo $RETRYX_ATTEMPT` + untilThird + `'`, "1\n2\n3\n"},
		{"held on request", `retryx run -q --stdout hold -- sh -c 'echo $RETRYX_ATTEMPT` + untilThird + `' 2>&1 | grep -v retryx:`, "3\n"},
		{"an inherited descriptor", `echo 'echo >&$1` + untilThird + `' >job
			for fd in {3..20}; do
				eval "retryx run -- bash job $fd $fd>>lines"
			done; wc -l <lines`, "54\n"},
		{"an output substitution", `retryx run -- sh -c 'echo $RETRYX_ATTEMPT >"$0"` + untilThird + `' >(cat)`, "3\n"},
		{"logs", `retryx run --log-dir logs -- sh -c 'echo o$RETRYX_ATTEMPT; echo e$RETRYX_ATTEMPT >&2` + untilThird + `' >/dev/null
			cat logs/*.stdout logs/*.stderr | xargs`, "o1 o2 o3 e1 e2 e3\n"},
	})
}

func TestStreamsThatCannotBeWrittenOrHeld(t *testing.T) {
	const counted = `sh -c 'echo >>runs; cat data; exit 1'`
	runShellCases(t, []shellCase{
		{"a full device", `retryx run -- echo hi >/dev/full 2>err; echo $?; grep -c 'no space left' err`, "125\n1\n"},
		{"a full device, live", `retryx run --stdout live -- echo hi >/dev/full; echo $?`, "125\n"},
		{"a full device, long", `retryx run -- head -c 3000000 /dev/zero >/dev/full; echo $?`, "125\n"},
		{"a full stderr", `retryx run -- sh -c 'echo noise >&2; echo hi' 2>/dev/full; echo $?`, "hi\n0\n"},
		{"a full stderr, held", `retryx wait -- sh -c 'echo noise >&2; echo hi' 2>/dev/full; echo $?`, "hi\n0\n"},
		{"a held stderr whose reader has left", `exec 3>&1
			retryx wait -- sh -c 'echo noise >&2; touch wrote; until [ -e left ]; do sleep 0.01; done; echo hi' 2>&1 >&3 |
				{ until [ -e wrote ]; do sleep 0.01; done; exec <&-; touch left; }
			echo ${PIPESTATUS[0]}`, "hi\n0\n"},
		{"yes into head", `retryx run --spool-limit 4MiB -- sh -c 'echo >>runs; exec yes' 2>err | head -1; cat err; wc -l <runs`, "y\n1\n"},
		{"yes into head, merged", `retryx run -- sh -c 'echo >>runs; exec yes' 2>&1 | head -1; wc -l <runs`, "y\n1\n"},
		{"a reader that leaves during a hold", `retryx run -- sh -c 'echo >>runs; while echo y; do sleep 0.01; done' 2>err | true
			cat err; wc -l <runs`, "1\n"},
		{"output for a reader that has left", `for mode in hold live; do
				retryx run --stdout $mode -- sh -c 'until [ -e $0 ]; do sleep 0.01; done; echo lost' $mode | { exec <&-; touch $mode; }
				echo ${PIPESTATUS[0]}
			done`, "141\n141\n"},
		{"past the limit", `head -c 4000000 /dev/urandom >data
			retryx run --spool-limit 2MiB -- ` + counted + ` 2>err | cmp - data && wc -l <runs; grep -c spool-limit err`, "1\n1\n"},
		{"no room for the spool", `head -c 4000000 /dev/urandom >data
			(ulimit -f 2001; retryx run --state none -- ` + counted + `) | cmp - data && wc -l <runs`, "1\n"},
		{"no folder for the spool", `head -c 4000000 /dev/urandom >data
			TMPDIR=missing retryx run -- ` + counted + ` | cmp - data && wc -l <runs`, "1\n"},
	})
}

func TestStreamsOfBackgroundProcesses(t *testing.T) {
	// The background process writes only once retryx has exited, so waiting for it would hang.
	const late = `(until [ -e exited ]; do sleep 0.01; done; echo late$RETRYX_ATTEMPT %s; echo >>survived) & echo early`
	run := func(redirect, ending string) string {
		return `retryx run -q -- sh -c '` + fmt.Sprintf(late, redirect) + ending + `'`
	}
	runShellCases(t, []shellCase{
		{"on stderr", `{ ` + run(">&2", "") + ` >/dev/null; touch exited; } 2>&1 | cat`, "late1\n"},
		{"on held stdout", `{ ` + run("", "") + `; touch exited; } | cat`, "early\nlate1\n"},
		{"that failed attempts detached", `echo '` + fmt.Sprintf(late, "") + `' >daemon
			{ retryx run -q -- sh -c 'setsid --wait sh daemon` + untilThird + `'; touch exited; } | cat
			until [ "$(wc -l <survived)" = 3 ]; do sleep 0.01; done`, "early\nlate3\n"},
		{"that never falls silent", `retryx run -- sh -c 'yes >&2 & echo $! >pid' 2>/dev/null; echo $?; kill $(cat pid)`, "0\n"},
	})
}

func TestStreamsGoingToOnePlaceAreLiveAndInOrder(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	cmd := s.command(binary, "run", "--", "sh", "-c",
		`for i in $(seq 200); do echo out$i; echo err$i >&2; done; until [ -e seen ]; do sleep 0.01; done`)
	log, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stderr = cmd.Stdout
	job := s.startJob(cmd)
	lines := bufio.NewScanner(log)
	for i := 1; i <= 200; i++ {
		for _, stream := range []string{"out", "err"} {
			if want := fmt.Sprint(stream, i); !lines.Scan() || lines.Text() != want {
				t.Fatalf("read %q, want %q", lines.Text(), want)
			}
		}
	}
	s.write("seen", "")
	job.expectExit(0)
}

// The pipe is non-blocking, as those of a Node parent are, and is not read until the command is done.
func TestStreamsReachASlowReaderWhole(t *testing.T) {
	t.Parallel()
	for stream, script := range map[string]string{"stdout": "head -c 3000000 /dev/zero", "stderr": "head -c 100000 /dev/zero >&2"} {
		s := newSandbox(t)
		reader, writer := s.pipe()
		cmd := s.command(binary, "run", "--", "sh", "-c", script+"; echo $$ >pid")
		if stream == "stdout" {
			cmd.Stdout = writer
		} else {
			cmd.Stderr = writer
		}
		job := s.startJob(cmd)
		if err := syscall.SetNonblock(int(writer.Fd()), true); err != nil {
			t.Fatal(err)
		}
		writer.Close()
		s.awaitDeath(s.awaitPID("pid"))
		got, _ := io.Copy(io.Discard, iotest.HalfReader(reader))
		if !strings.Contains(script, fmt.Sprintf(" %d ", got)) {
			t.Errorf("%d bytes arrived from %s", got, script)
		}
		job.expectExit(0)
	}
}

func TestStreamsLeaveNoSpoolFileAfterSIGKILL(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	spools := t.TempDir()
	s.env = append(s.env, "TMPDIR="+spools)
	cmd := s.command(binary, "run", "--", "sh", "-c", "cat; sleep 600")
	cmd.Stdin = strings.NewReader(strings.Repeat("x", 4<<20))
	_, cmd.Stdout = s.pipe()
	job := s.startJob(cmd)
	testkit.Eventually(t, "both spools to be on disk", func() bool {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", job.pid()))
		onDisk := 0
		for _, descriptor := range descriptors {
			if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, spools) {
				onDisk++
			}
		}
		return onDisk == 2
	})
	job.signal(syscall.SIGKILL)
	job.expectSignal(syscall.SIGKILL)
	if left, err := os.ReadDir(spools); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
