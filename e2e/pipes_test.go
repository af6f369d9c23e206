//go:build linux

package e2e

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"retryx/internal/testkit"
)

// Each write to a packet socket arrives as one read.
func TestStreamsWriteWhatFitsAPipeAtOnce(t *testing.T) {
	t.Parallel()
	const size = 40_000
	for mode, script := range map[string]string{"hold": "head -c 20000 data; head -c 20000 data", "live": "cat data"} {
		s := newSandbox(t)
		s.write("data", strings.Repeat("x", size))
		ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_SEQPACKET|syscall.SOCK_CLOEXEC, 0)
		if err != nil {
			t.Fatal(err)
		}
		cmd := s.command(binary, "run", "--stdout", mode, "--", "sh", "-c", script)
		theirs := os.NewFile(uintptr(ends[1]), "socket")
		cmd.Stdout = theirs
		s.startJob(cmd).expectExit(0)
		theirs.Close()
		if n, _ := syscall.Read(ends[0], make([]byte, 2*size)); n != size {
			t.Errorf("--stdout %s: the first write has %d bytes of %d", mode, n, size)
		}
		_ = syscall.Close(ends[0])
	}
}

func TestStreamsGiveBackTheRoomOfAnIdlePipe(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	stdin, feed := s.pipe()
	output, stdout := s.pipe()
	size := func(pipe *os.File) int {
		n, _ := unix.FcntlInt(pipe.Fd(), unix.F_GETPIPE_SZ, 0)
		return n
	}
	usual := size(feed)
	cmd := s.command(binary, "run", "--stdout", "live", "--", "cat")
	cmd.Stdin, cmd.Stdout = stdin, stdout
	job := s.startJob(cmd)
	const total = 8 << 20
	go func() { _, _ = feed.Write(make([]byte, total)) }()
	if _, err := io.CopyN(io.Discard, output, total); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the pipes to have their usual size", func() bool { return size(feed) == usual && size(output) == usual })
	feed.Close()
	job.expectExit(0)
}

func TestStdinOfABackgroundProcess(t *testing.T) {
	const later = `exec 3<&0; (until [ -e exited ]; do sleep 0.01; done; %s >part; mv part n) <&3 >/dev/null 2>&1 &`
	background := func(reader string) string { return strings.Replace(later, "%s", reader, 1) }
	const collect = "; exec <&-; touch exited; until [ -e n ]; do sleep 0.01; done; cat n; }"
	runShellCases(t, []shellCase{
		{"arrives whole", `seq 200000 >data; cat data | { retryx run -- sh -c '` + background("{ cmp - data && echo whole; }") + `'` + collect, "whole\n"},
		{"after a retry", `head -c 15000000 /dev/urandom >data
			cat data | { retryx run -- sh -c '[ $RETRYX_ATTEMPT = 2 ] || { head -c 7500000 >/dev/null; exit 1; }; ` + background("{ cmp - data && echo whole; }") + `'` + collect, "whole\n"},
		{"after what the command read", `seq 200000 | { retryx run -- sh -c 'read l; ` + background("wc -l") + `'` + collect, "199999\n"},
		{"stays in a loop's pipe while unread", `seq 30000 | { retryx run -- sh -c '` + background("true") + `'; wc -l` + collect, "30000\n"},
	})
}

func TestStdinThatAnotherProcessTakes(t *testing.T) {
	// The rival takes the pipe's content after the command has read its copy.
	const rival = `{ retryx run -- sh -c 'head -1; touch read; until [ -e taken ]; do sleep 0.01; done; exit $0' $code <&0 2>err &
		until [ -e read ]; do sleep 0.01; done; head -c 20 >/dev/null; touch taken; wait $!; echo $?; grep -c 'another process' err; }`
	runShellCases(t, []shellCase{
		{"is an error", `code=0; seq 1000 | ` + rival, "125\n1\n"},
		{"and no input for a retry", `code=1; seq 1000 | ` + rival, "125\n1\n"},
		{"unless the command read none", `seq 3 | { retryx run -- sh -c 'touch ready; until [ -e taken ]; do sleep 0.01; done' <&0 &
			until [ -e ready ]; do sleep 0.01; done; cat; touch taken; wait $!; echo $?; }`, "1\n2\n3\n0\n"},
	})
}

func TestStreamsOfADialogue(t *testing.T) {
	converse := func(server string) string {
		return `coproc { ` + server + `; }; exec 3<&${COPROC[0]} 4>&${COPROC[1]}
			read -u 3 greeting; echo you >&4; read -u 3 answer; echo $greeting $answer`
	}
	const server = `sh -c 'echo hello; read name; echo $name'`
	waitingIn := func(call string) string {
		return `python3 -uc 'import select; print("hello"); ` + call + `; print(input())'`
	}
	testkit.Need(t, "python3")
	runShellCases(t, []shellCase{
		{"git push", `git init -q --bare origin; git init -q work; cd work; git commit -q --allow-empty -m first
			git push -q --receive-pack='retryx run -- git-receive-pack' ../origin HEAD:refs/heads/a; echo $?`, "0\n"},
		{"through filters", converse("cat | retryx run -- " + server + " | cat"), "hello you\n"},
		{"inside another run", converse("retryx run -- retryx run -- " + server), "hello you\n"},
		{"with select", converse("retryx run -- " + waitingIn("select.select([0], [], [])")), "hello you\n"},
		{"with poll", converse("retryx run -- " + waitingIn("p = select.poll(); p.register(0); p.poll()")), "hello you\n"},
		{"with epoll", converse("retryx run -- " + waitingIn("p = select.epoll(); p.register(0); p.poll()")), "hello you\n"},
		{"is not retried", converse(`retryx run -- sh -c 'echo hello; read name; echo $name; exit 1' 2>err`) + "; cat <&3; grep -c dialogue err", "hello you\n1\n"},
	})
}

// The pauses are longer than it takes to find a dialogue.
func TestStreamsThatOnlyLookLikeADialogue(t *testing.T) {
	const pause = `sh -c 'echo $RETRYX_ATTEMPT; [ $RETRYX_ATTEMPT = 2 ] || ! sleep 2.5'`
	runShellCases(t, []shellCase{
		{"a slow producer", `echo "$({ echo a; sleep 2.5; echo b; } | cat | retryx run -- sh -c 'cat` + untilThird + `')"`, "a\nb\n"},
		{"a command that does not read", `coproc retryx run -- ` + pause + `; cat <&${COPROC[0]}`, "2\n"},
		{"inside another run", `coproc retryx run -- sh -c 'echo $RETRYX_ATTEMPT; [ $RETRYX_ATTEMPT = 2 ] || ! retryx run -- sleep 2.5'; cat <&${COPROC[0]}`, "2\n"},
	})
}

func TestTimeoutHoldsAgainstAReaderThatNeverReads(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ flags, script string }{
		"stderr":             {"--deadline 1s", "yes >&2"},
		"held stdout":        {"--deadline 1s", "head -c 3000000 /dev/zero; sleep 600"},
		"a success's stdout": {"--deadline 1s", "head -c 3000000 /dev/zero"},
		"a success's stderr": {"--timeout 1s", "echo hi >&2"},
		"retryx's own lines": {"--deadline 1s", "sleep 600"},
		"after a timeout":    {"--timeout 1s --on-failure=date", "yes >&2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			cmd := s.command(binary, append(strings.Fields("run --report report.json "+c.flags), "--", "sh", "-c", c.script)...)
			_, cmd.Stdout = s.pipe()
			_, stderr := s.pipe()
			size, _ := unix.FcntlInt(stderr.Fd(), unix.F_GETPIPE_SZ, 0)
			if _, err := stderr.Write(make([]byte, size)); err != nil {
				t.Fatal(err)
			}
			cmd.Stderr = stderr
			s.startJob(cmd).expectExit(124)
			if report := s.read("report.json"); !strings.Contains(report, `"exit_code":124`) {
				t.Errorf("the report is %s", report)
			}
		})
	}
}
