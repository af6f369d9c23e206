//go:build linux

package e2e

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"retryx/internal/testkit"
)

// escapers starts descendants that get away in every way, and lists them in
// "pids". A second attempt prints those that are still alive.
const escapers = `#!/bin/sh
if [ $RETRYX_ATTEMPT = 2 ]; then
	for pid in $(cat pids); do grep -sv ') Z' /proc/$pid/stat; done >survivors
	exit 0
fi
stay='echo $$ >>pids; exec sleep 600'
sh -c "$stay" &
sh -c "trap '' TERM; $stay" &
setsid sh -c "$stay" &
(sh -c "$stay" >/dev/null 2>&1 &)
(setsid sh -c "trap '' TERM; $stay" >/dev/null 2>&1 &)
(env -i setsid sh -c "$stay" &)
sh -c 'echo $$ >>pids; kill -STOP $$' &
until [ "$(cat pids | wc -l)" = 7 ]; do echo starting >&2; sleep 0.01; done
wait
`

func TestTimeoutEndsEveryDescendantBeforeTheNextAttempt(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "setsid")
	for _, where := range []string{"without a terminal", "under a terminal"} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.write("escapers", escapers)
			cmd := s.command(binary, "run", "-d", "0", "--idle-timeout", "2s", "--kill-after", "100ms", "--", "./escapers")
			if where == "under a terminal" {
				s.openConsole().control(cmd)
			}
			s.startJob(cmd).expectExit(0)
			s.expectContent("survivors", "")
			if started := strings.Fields(s.read("pids")); len(started) != 7 {
				t.Errorf("only %v started", started)
			}
		})
	}
}

func TestTimeoutKinds(t *testing.T) {
	runShellCases(t, []shellCase{
		{"in all", `retryx run -n 0 -t 0.1 -- sh -c 'while echo >&2; do sleep 0.01; done'; echo $?`, "124\n"},
		{"without output", `retryx run -n 0 --idle-timeout 0.1 -- sleep 600; echo $?`, "124\n"},
		{"held output is output", `retryx run -n 0 --idle-timeout 2 -- sh -c 'for i in $(seq 30); do echo; sleep 0.1; done' | wc -l`, "30\n"},
		{"the deadline", `retryx run -n inf --deadline 0.2 -- sleep 600; echo $?`, "124\n"},
		{"an exit 0 does not count", `retryx run -n 0 --idle-timeout 1 -- sh -c 'trap "echo tidied; exit 0" TERM; echo half; sleep 600 & wait'
			echo $?`, "half\ntidied\n124\n"},
		{"a nested retryx", `retryx run -n 0 --idle-timeout 1 --kill-after 0.1 -- retryx run -t 1h -- \
				sh -c 'trap "" TERM; echo $$ >pid; echo >&2; exec sleep 600'
			echo $?; grep -sv ') Z' /proc/$(cat pid)/stat`, "124\n"},
		{"a finished command's daemon is spared", `retryx run -t 1h -- sh -c 'sleep 600 >/dev/null 2>&1 & echo $! >pid'
			grep -cv ') Z' /proc/$(cat pid)/stat; kill $(cat pid)`, "1\n"},
	})
}

// As under sudo, the command becomes another user's, which retryx may not signal.
func TestTimeoutOfACommandThatCannotBeSignalled(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "setpriv")
	if os.Geteuid() != 0 {
		testkit.Skip(t, "needs root, to run processes as two users")
	}
	s := newSandbox(t)
	const anotherUser = 65534
	got := s.finish(s.command("setpriv", "--bounding-set=-kill", "--inh-caps=-kill",
		binary, "run", "--state", "none", "--idle-timeout", "1s", "--kill-after", "50ms", "--stdout", "live", "--",
		"setpriv", "--reuid="+strconv.Itoa(anotherUser), "sh", "-c", "echo $$; exec sleep 600 >/dev/null 2>&1"))
	pid, err := strconv.Atoi(strings.TrimSpace(got.stdout))
	if err != nil {
		t.Fatalf("want one attempt's pid: %v\n%s", err, got.stderr)
	}
	defer s.kill(pid, syscall.SIGKILL)
	s.expect(got, 124, "cannot stop sleep (pid "+strconv.Itoa(pid)+")", "not permitted", "sudo retryx")
}
