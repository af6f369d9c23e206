//go:build linux

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"retryx/internal/testkit"
)

// flaky prints a line and fails, twice; then it prints and succeeds.
const flaky = `retryx run -d 0 -- sh -c 'echo $RETRYX_ATTEMPT` + untilThird + `'`

// capturing runs its arguments with both streams captured, and prints the stdout.
const capturing = `python3 -c 'import subprocess, sys; sys.stdout.buffer.write(subprocess.run(sys.argv[1:], capture_output=True).stdout)' `

func onGitHub() []string { return []string{"CI=true", "GITHUB_ACTIONS=true", "GITHUB_RUN_ID=1"} }

// step prepares a script as a runner does. The test process is that runner.
func (s *sandbox) step(script string, variables ...string) *exec.Cmd {
	s.t.Helper()
	testkit.Need(s.t, "bash")
	s.write("step", script+"\ntrue\n")
	cmd := s.command("bash", "-e", "step")
	cmd.Env = append(cmd.Env, variables...)
	return cmd
}

// asRunner puts a process between the test and the step, as the test may itself be in a job.
func (s *sandbox) asRunner(step *exec.Cmd, own ...string) *exec.Cmd {
	s.t.Helper()
	testkit.Need(s.t, "python3")
	const runner = `import os, subprocess as sp, sys
step = sp.Popen(sys.argv[2:], stdout=sp.PIPE, stderr=sp.PIPE, env={**os.environ, **dict(v.split("=") for v in sys.argv[1].split())})
if os.fork() == 0:
    sys.stderr.buffer.write(step.stderr.read()); sys.exit()
for line in step.stdout: os.write(1, line)
sys.exit(step.wait())`
	cmd := s.command("python3", append([]string{"-c", runner, strings.Join(step.Env[len(s.env):], " ")}, step.Args...)...)
	cmd.Env = append(cmd.Env, own...)
	return cmd
}

func TestJobLogGetsEveryAttemptAndCapturesOnlyTheLast(t *testing.T) {
	t.Parallel()
	const live, held = "1\n2\n3\n", "3\n"
	const gitLab = "export CI=true GITLAB_CI=true CI_JOB_ID=1\n"
	for name, c := range map[string]struct {
		script    string
		variables []string
		want      string
	}{
		"a step":                       {flaky, onGitHub(), live},
		"with stderr dropped":          {flaky + " 2>/dev/null", onGitHub(), live},
		"in a loop over a pipe":        {"echo x | while read -r _; do " + flaky + "; done", onGitHub(), live},
		"under a parent that waits":    {`python3 -c 'import subprocess, sys; subprocess.run(sys.argv[1:])' ` + flaky, onGitHub(), live},
		"under other runs":             {"retryx run -- retryx run -- " + flaky, onGitHub(), live},
		"under a run that judges it":   {"retryx run --expect json -- " + flaky, onGitHub(), held},
		"captured under another run":   {`retryx run -- sh -c '"$@" | cat' sh ` + flaky, onGitHub(), held},
		"under a run that is captured": {"retryx run -- " + flaky + " | cat", onGitHub(), held},
		"a substitution":               {`echo "$(` + flaky + `)"`, onGitHub(), held},
		"an orphan's substitution":     {`echo "$( (` + flaky + ` 2> >(cat >&2) &) )"`, onGitHub(), held},
		"a pipe":                       {flaky + " | cat", onGitHub(), held},
		"a file":                       {flaky + " >out; cat out", onGitHub(), held},
		"a step that redirects itself": {"exec > >(cat)\n" + flaky, onGitHub(), held},
		"a parent that captures":       {capturing + flaky, onGitHub(), held},
		"held on request":              {flaky, append(onGitHub(), "RETRYX_STDOUT=hold"), held},
		"outside CI":                   {flaky, nil, held},
		"with CI=false":                {flaky, []string{"CI=false"}, held},
		"with CI alone":                {flaky, []string{"CI=true"}, live},
		"with CI set by hand":          {"export CI=true\n" + flaky, nil, held},
		"set by hand under a capture":  {capturing + "env CI=true " + flaky, nil, held},
		"GitLab's shell":               {gitLab + flaky, nil, live},
		"GitLab's shell, substituted":  {gitLab + `echo "$(` + flaky + ` 2> >(cat >&2))"`, nil, held},
		"GitLab's shell, captured":     {gitLab + capturing + flaky, nil, held},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			if got := s.finish(s.asRunner(s.step(c.script, c.variables...))); got.stdout != c.want {
				t.Errorf("the log has %q, want %q; stderr:\n%s", got.stdout, c.want, got.stderr)
			}
		})
	}
}

func TestJobLogGetsEveryAttemptOfAStep(t *testing.T) {
	t.Parallel()
	const python = `python3 -c 'import subprocess; subprocess.run(["git", "fetch"])'`
	for script, want := range map[string]string{
		`retryx run -c 'git fetch && true'`:         "1\n2\n3\n",
		`retryx run -c 'git fetch | cat'`:           "3\n",
		`retryx wrap -- ` + python:                  "1\n2\n3\n",
		`retryx wrap -- ` + capturing + `git fetch`: "3\n",
		`PATH=$(retryx shims):$PATH; ` + python:     "1\n2\n3\n",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.write("git", "#!/bin/sh\n[ $1 = fetch ] || exit 1\necho >>calls; wc -l <calls; [ $(wc -l <calls) = 3 ] || ! echo Connection refused >&2\n")
			step := s.step("PATH=$PWD:$PATH\n"+script, append(onGitHub(), "RETRYX_DELAY=0")...)
			if got := s.finish(s.asRunner(step)); got.stdout != want {
				t.Errorf("the log has %q, want %q; stderr:\n%s", got.stdout, want, got.stderr)
			}
		})
	}
}

// GitHub's worker has CI and GITHUB_ACTIONS itself.
func TestJobLogShowsEachLineAsItIsPrinted(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	step := s.step(`retryx run -d 0 -- sh -c 'echo $RETRYX_ATTEMPT; until [ -e seen$RETRYX_ATTEMPT ]; do sleep 0.01; done`+untilThird+`'`, onGitHub()...)
	cmd := s.asRunner(step, "CI=true", "GITHUB_ACTIONS=true")
	log, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	job, lines := s.startJob(cmd), bufio.NewScanner(log)
	for _, want := range []string{"1", "2", "3"} {
		if !lines.Scan() || lines.Text() != want {
			t.Fatalf("read %q, want %q", lines.Text(), want)
		}
		s.write("seen"+want, "")
	}
	job.expectExit(0)
}

// inContainer makes cmd the first process of a pid namespace, with a /proc of its own.
func (s *sandbox) inContainer(script string, variables ...string) *exec.Cmd {
	s.t.Helper()
	s.needNamespaces()
	cmd := s.step("mount -t proc proc /proc\n"+script, variables...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID, Unshareflags: syscall.CLONE_NEWNS}
	return cmd
}

func (s *sandbox) needNamespaces() {
	s.t.Helper()
	testkit.Need(s.t, "unshare", "mount")
	probe := s.command("unshare", "-pf", "--mount-proc", "true")
	if probe.Stderr = io.Discard; os.Geteuid() != 0 || probe.Run() != nil {
		testkit.Skip(s.t, "needs root, to make namespaces")
	}
}

func TestJobLogOfAContainer(t *testing.T) {
	t.Parallel()
	pod := []string{"KUBERNETES_SERVICE_HOST=127.0.0.1"}
	for name, c := range map[string]struct {
		script    string
		variables []string
		want      string
	}{
		"a pod's entry point":   {"exec " + flaky, pod, "1\n2\n3\n"},
		"a pod's script":        {flaky, pod, "1\n2\n3\n"},
		"a capture in a pod":    {flaky + " | cat", pod, "3\n"},
		"a job's script":        {flaky, onGitHub(), "1\n2\n3\n"},
		"one that redirects":    {"exec > >(head -1)\nreader=$!\n" + flaky + "\nwait $reader", onGitHub(), "3\n"},
		"neither a pod nor job": {flaky, nil, "3\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			if got := s.finish(s.inContainer(c.script, c.variables...)); got.stdout != c.want {
				t.Errorf("the log has %q, want %q; stderr:\n%s", got.stdout, c.want, got.stderr)
			}
		})
	}
}
