package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// process is a running command. A job object gathers all that it starts.
type process struct {
	cmd     *exec.Cmd
	pid     int
	job     windows.Handle
	started time.Time
}

func startProcess(l launch) (*process, error) {
	cmd := exec.Command(cmp.Or(l.path, l.argv[0]))
	cmd.Args = l.argv
	if errors.Is(cmd.Err, exec.ErrDot) {
		// A Windows shell runs a program in the working directory too.
		cmd.Err = nil
	}
	var standard [3]*os.File
	for _, b := range l.files {
		standard[b.fd] = b.file
	}
	cmd.Dir, cmd.Env = l.dir, l.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = standard[0], standard[1], standard[2]
	p := &process{cmd: cmd, started: time.Now()}
	if err := cmd.Start(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, startError{NotFound, fmt.Errorf("%s: command not found", l.argv[0])}
	} else if err != nil {
		return nil, startError{NotExecutable, err}
	}
	p.pid = cmd.Process.Pid
	p.joinJob()
	return p, nil
}

// joinJob may fail, after which only the command itself can be ended.
func (p *process) joinJob() {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return
	}
	p.job = job
	_ = p.cmd.Process.WithHandle(func(handle uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
}

func (p *process) wait() (exitCode int) {
	_ = p.cmd.Wait()
	return p.cmd.ProcessState.ExitCode()
}

// terminate gives no grace, as Windows has no signal that asks a process to end.
func (p *process) terminate(time.Duration) error {
	_ = windows.TerminateJobObject(p.job, 128+uint32(syscall.SIGTERM))
	var failure error
	// A process that is already dying refuses to be killed, so only its end counts.
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Process.WithHandle(func(handle uintptr) {
		const patienceMilliseconds = 10_000
		if event, _ := windows.WaitForSingleObject(windows.Handle(handle), patienceMilliseconds); event != windows.WAIT_OBJECT_0 {
			failure = fmt.Errorf("cannot stop %s (pid %d), which is still running", p.cmd.Args[0], p.cmd.Process.Pid)
		}
	})
	return failure
}

// release reports whether the command died of a Ctrl-C, which retryx gets too.
func (p *process) release(result Result) (sharedSignal bool) {
	_ = windows.CloseHandle(p.job)
	return uint32(result.ExitCode) == uint32(windows.STATUS_CONTROL_C_EXIT)
}

// A console sends its events to every process on it, so there is nothing to pass on.

func (*process) forward(os.Signal) error    { return nil }
func (*process) awaitCleanUp(time.Duration) {}
func (*process) watchGroup()                {}
func (*process) announceResize()            {}

func caughtSignals() []os.Signal { return []os.Signal{syscall.SIGINT, syscall.SIGTERM} }
func raise(syscall.Signal)       {}

// endLeftovers ends nothing: a job object does not show which of its processes are daemons.
func (*process) endLeftovers(time.Duration) error { return nil }

// Exec runs the program at path and exits with its code. It returns only if the program cannot start.
func Exec(path string, argv, env []string) error {
	// The console sends Ctrl-C to the program too, which decides what it means.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	p, err := startProcess(launch{path: path, argv: argv, env: env, files: []binding{{0, os.Stdin}, {1, os.Stdout}, {2, os.Stderr}}})
	if err == nil {
		os.Exit(p.wait())
	}
	return err
}
