//go:build linux

package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"retryx/internal/testkit"
)

// signalCounter notes each fatal signal, and exits 0 on SIGUSR1. Sent to retryx
// afterwards, that arrives behind any second copy of the first.
const signalCounter = `#!/bin/sh
ulimit -c 0
for name in INT TERM HUP QUIT; do trap "echo $name >>got" $name; done
trap 'echo cleaned up; exit 0' USR1
sleep 0.1
echo $PPID >retryx.pid
while :; do sleep 0.01; done
`

func TestSignalsArriveOnceAndRetryxDiesOfThem(t *testing.T) {
	t.Parallel()
	signals := map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "QUIT": syscall.SIGQUIT}
	for name, sig := range signals {
		for whom, sign := range map[string]int{"retryx": 1, "its group": -1} {
			for _, where := range []string{"without a terminal", "under a terminal"} {
				t.Run(name+" to "+whom+" "+where, func(t *testing.T) {
					t.Parallel()
					s := newSandbox(t)
					s.write("counter", signalCounter)
					cmd := s.command(binary, "run", "--report", "report.json", "--", "./counter")
					var stdout strings.Builder
					cmd.Stdout = &stdout
					if where == "under a terminal" {
						s.openConsole().control(cmd)
					}
					job := s.startJob(cmd)
					s.kill(sign*s.awaitPID("retryx.pid"), sig)
					s.awaitLine("got")
					job.signal(syscall.SIGUSR1)
					job.expectSignal(sig)
					s.expectContent("got", name+"\n")
					if stdout.String() != "cleaned up\n" || !strings.Contains(s.read("report.json"), `"cancelled"`) {
						t.Errorf("stdout is %q, and the report %s", stdout.String(), s.read("report.json"))
					}
				})
			}
		}
	}
}

func TestSignalsReachTheCommandsChildren(t *testing.T) {
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		s := newSandbox(t)
		job := s.startJob(s.command(binary, "run", "--", "sh", "-c", `sleep 0.1; sleep 600 & echo $! >child; echo $$ >command; wait`))
		child, command := s.awaitPID("child"), s.awaitPID("command")
		job.signal(sig)
		job.expectSignal(sig)
		s.awaitDeath(command)
		s.awaitDeath(child)
	}
}

func TestSignalsWaitForCleanUpBehindAShell(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("job", `trap 'sleep 0.2; echo >tidied; exit' TERM; echo >ready; while :; do sleep 0.01; done`)
	job := s.startJob(s.command(binary, "run", "--kill-after", "1h", "--", "sh", "-c", "sh job; exit"))
	s.awaitLine("ready")
	job.signal(syscall.SIGTERM)
	job.expectSignal(syscall.SIGTERM)
	s.expectContent("tidied", "\n")
}

func TestSignalsEndAStoppedCommand(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	job := s.startJob(s.command(binary, "run", "--", "sh", "-c", `echo $$ >pid; kill -STOP $$`))
	pid := s.awaitPID("pid")
	testkit.Eventually(t, "the command to stop", func() bool { return processState(pid) == 'T' })
	job.signal(syscall.SIGTERM)
	job.expectSignal(syscall.SIGTERM)
}

func TestSignalsEndAWait(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	job := s.startJob(s.command(binary, "run", "-d", "1h", "--", "sh", "-c", `echo $$ >>pid; exit 1`))
	s.awaitDeath(s.awaitPID("pid"))
	job.signal(syscall.SIGINT)
	job.expectSignal(syscall.SIGINT)
}

func TestSignalsEndARunThatIsStillReadingItsConfig(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.expect(s.bash("mkfifo config"), 0)
	job := s.startJob(s.command(binary, "run", "--config", "config", "--", "true"))
	// This returns once retryx has opened the other end.
	config, err := os.OpenFile(s.path("config"), os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer config.Close()
	job.signal(syscall.SIGTERM)
	job.expectSignal(syscall.SIGTERM)
}

func TestSignalsEndAUsageErrorThatNobodyReads(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	r, w := s.pipe()
	// The error quotes the flag, so it is longer than a pipe holds.
	cmd := s.command(binary, "run", "--"+strings.Repeat("no-", 40_000))
	cmd.Stderr = w
	job := s.startJob(cmd)
	if _, err := r.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	job.signal(syscall.SIGTERM)
	job.expectSignal(syscall.SIGTERM)
}

func TestSignalsEndARunWhoseReaderNeverReads(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"held stdout": "head -c 3000000 /dev/zero; echo $$ >pid",
		"stderr":      "head -c 100000 /dev/zero >&2; echo $$ >pid; exec yes >&2",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			cmd := s.command(binary, "run", "--", "sh", "-c", script)
			_, cmd.Stdout = s.pipe()
			_, cmd.Stderr = s.pipe()
			job := s.startJob(cmd)
			if pid := s.awaitPID("pid"); name == "held stdout" {
				s.awaitDeath(pid)
			}
			job.signal(syscall.SIGTERM)
			job.expectSignal(syscall.SIGTERM)
		})
	}
}

func TestSignalsThatDoNotCancel(t *testing.T) {
	runShellCases(t, []shellCase{
		{"nohup holds", `nohup retryx run -- sh -c 'kill -HUP $PPID $$; sleep 0.1; echo alive'; echo $?`, "alive\n0\n"},
		{"a killed command", `retryx run -n 0 -- sh -c 'kill -KILL $$'; echo $?`, "137\n"},
		{"SIGUSR2", `retryx run -- sh -c 'trap "echo got; exit" USR2; while sleep 0.05; do kill -USR2 $PPID; done'; echo $?`, "got\n0\n"},
		{"a closed stderr", `retryx run --report report.json -- sh -c 'until [ -e closed ]; do sleep 0.01; done; exit 3' \
			2> >(exec <&-; touch closed); echo $?; grep -c '"outcome"' report.json`, "3\n1\n"},
	})
}
