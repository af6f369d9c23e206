//go:build linux

package e2e

import (
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"retryx/internal/testkit"
)

// withoutTee runs a script under a seccomp filter that answers tee(2) with ENOSYS.
func withoutTee(s *sandbox, script string) result {
	testkit.Need(s.t, "bash")
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_TEE, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	ended := make(chan result)
	go func() {
		// The filter binds this thread and its children. Left locked, the thread ends with the goroutine.
		runtime.LockOSThread()
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
			ended <- result{stderr: "seccomp: " + errno.Error()}
			return
		}
		ended <- s.finish(s.command("bash", "-c", script))
	}()
	return <-ended
}

// Where tee is refused, stdin is replayed as on macOS and Windows.
func TestPortableReplay(t *testing.T) {
	testkit.Need(t, "perl")
	const written = `exec < <(seq 4); wait $!; `
	runShellCasesWith(t, withoutTee, []shellCase{
		{"a line", `echo new | retryx run -- sh -c 'cat >conf` + untilThird + `'; cat conf`, "new\n"},
		{"under another wrapper", `echo new | timeout 600 retryx run -- sh -c 'cat` + untilThird + `'`, "new\n"},
		{"megabytes", `head -c 15000000 /dev/urandom >data; cat data | retryx run -- sh -c '` + halfThenAll + `' | cmp - data && echo whole`, "whole\n"},
		{"an idle pipe", `mkfifo idle; exec <>idle; retryx run -- sh -c 'echo $RETRYX_ATTEMPT` + untilThird + `'; echo $?`, "3\n0\n"},
		{"input that nobody wants", `yes | retryx run -- head -1; yes | retryx run -- true; echo $?`, "y\n0\n"},
		{"a loop keeps its input", written + `while read l; do retryx run -- sh -c "echo $l"'.$RETRYX_ATTEMPT` + untilThird + `'; done`, "1.3\n2.3\n3.3\n4.3\n"},
		{"so does one in another language", written + `perl -e 'while (sysread STDIN, $l, 2) { system qw(retryx run -- true); print $l }'`, "1\n2\n3\n4\n"},
		{"a loop's input that was read is not replayed", written + `retryx run -- sh -c 'read l; echo $l; exit 1' 2>err; cat; grep -c 'cannot be replayed' err`, "1\n2\n3\n4\n1\n"},
		{"a loop's input that comes late is an error", `mkfifo late; exec <>late
			retryx run -- bash -c 'echo line >late; until read -t 0; do sleep 0.01; done' 2>err; echo $?; grep -c 'did not read' err`, "125\n1\n"},
		{"a background reader", `retryx run -- sh -c 'exec 3<&0; (until [ -e exited ]; do sleep 0.01; done; wc -l >n) <&3 &' < <(seq 200000)
			touch exited; until [ -s n ]; do sleep 0.01; done; cat n`, "200000\n"},
		{"queue add, piped into", `echo data | retryx queue add -- cat >/dev/null; retryx queue drain -q`, "data\n"},
		{"queue add in a loop", written + `while read l; do retryx queue add -- cat >/dev/null; echo $l; done; retryx queue drain -q`, "1\n2\n3\n4\n"},
		{"queue add", `exec 3< <(seq 2); wait $!; retryx queue add -- cat <&3 >/dev/null; retryx queue drain -q`, "1\n2\n"},
	})
}

// underGVisor gives the script a host pipe as stdin, which gVisor cannot tee.
func underGVisor(s *sandbox, script string) result {
	s.needNamespaces()
	testkit.Need(s.t, "runsc", "bash")
	cmd := s.command("runsc", "--root", s.path("runsc"), "--network=none", "--ignore-cgroups", "do", "bash", "-c", script)
	cmd.Env = append(cmd.Env, "RETRYX_STATE=none")
	cmd.Stdin = strings.NewReader("from the host\n")
	return s.finish(cmd)
}

func TestUnderGVisor(t *testing.T) {
	runShellCasesWith(t, underGVisor, []shellCase{
		{"holding", flaky + " </dev/null; echo $?", "3\n0\n"},
		{"holding megabytes", `retryx run -- sh -c 'head -c 15000000 /dev/zero` + untilThird + `' </dev/null | wc -c`, "15000000\n"},
		{"replay of a host pipe", `exec retryx run -- sh -c 'cat` + untilThird + `'`, "from the host\n"},
		{"replay of its own pipe", `head -c 15000000 /dev/urandom >data; cat data | retryx run -- sh -c '` + halfThenAll + `' | cmp - data && echo whole`, "whole\n"},
		{"a loop", `seq 3 | while read l; do retryx run -- true; echo $l; done`, "1\n2\n3\n"},
		{"a timeout", `retryx run -n 0 --idle-timeout 2 --kill-after 0.1 -- sh -c '(trap "" TERM; exec sleep 600) & echo $! >pid; echo >&2; wait' </dev/null
			echo $?; grep -sv ') Z' /proc/$(cat pid)/stat`, "124\n"},
	})
}

func inContainer(s *sandbox, script string) result { return s.finish(s.inContainer(script)) }

func TestAsAContainersFirstProcess(t *testing.T) {
	runShellCasesWith(t, inContainer, []shellCase{
		{"orphans are reaped", `exec retryx run -- sh -c 'for i in $(seq 50); do (true & echo $! >>pids); done
			for pid in $(cat pids); do while kill -0 $pid 2>/dev/null; do sleep 0.01; done; done; echo reaped'`, "reaped\n"},
		{"and no exit code is lost", `exec retryx run -n 40 -q --stdout live -- \
			sh -c '(true &); [ ${RETRYX_LAST_EXIT-7} = 7 ] || echo lost; [ $RETRYX_ATTEMPT = 10 ] || exit 7; echo done'`, "done\n"},
	})
}

func TestTimeoutWithoutProc(t *testing.T) {
	testkit.Need(t, "python3")
	const stubborn = `retryx run -n 0 --idle-timeout 2 --kill-after 0.1 -- sh -c '(trap "" TERM; exec sleep 600) >/dev/null 2>&1 & echo $! >pid; echo >&2; wait'`
	const check = `; umount /proc; until ! grep -qsv ') Z' /proc/$(cat pid)/stat; do sleep 0.01; done; echo ended`
	runShellCasesWith(t, inContainer, []shellCase{
		{"without a terminal", `mount -t tmpfs none /proc; ` + stubborn + ` || echo $?` + check, "124\nended\n"},
		{"under a terminal", `mount -t tmpfs none /proc; echo ` + shellWord(stubborn+"; echo $? >code; stty sane && echo usable >>code") + ` >job
			python3 -c 'import pty; pty.spawn(["bash", "job"])' >/dev/null; cat code` + check, "124\nusable\nended\n"},
	})
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func TestSpoolLeavesTheCommandRoom(t *testing.T) {
	const disk = `mkdir disk; mount -t tmpfs -o size=40m none disk; export TMPDIR=$PWD/disk; `
	runShellCasesWith(t, inContainer, []shellCase{
		{"held stdout", disk + `retryx run -- head -c 36M /dev/zero >disk/out; wc -c <disk/out`, "37748736\n"},
		{"replayed stdin", disk + `head -c 36M /dev/zero | retryx run -- sh -c 'cat >disk/out'; wc -c <disk/out`, "37748736\n"},
		{"a spool is freed as it is written", disk + `mount -o remount,size=160m disk
			retryx run -- sh -c 'head -c 24M /dev/zero; head -c 120M /dev/zero >disk/own' >disk/out; wc -c <disk/out`, "25165824\n"},
		{"what fits is retried", disk + `retryx run -- sh -c 'head -c 3M /dev/zero` + untilThird + `' | wc -c`, "3145728\n"},
		{"what does not says why", disk + `retryx run -- sh -c 'head -c 30M /dev/zero; exit 1' 2>err | wc -c; grep -c 'too little room' err`, "31457280\n1\n"},
	})
}
