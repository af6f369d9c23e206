package process

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"retryx/internal/runner/fd"
)

// Process is a running command. A job object gathers all that it starts.
type Process struct {
	cmd *exec.Cmd
	Pid int
	job windows.Handle
}

// Start starts a command.
func Start(c Command) (*Process, error) {
	cmd := exec.Command(cmp.Or(c.Path, c.Argv[0]))
	cmd.Args = c.Argv
	if errors.Is(cmd.Err, exec.ErrDot) {
		// A Windows shell runs a program in the working directory too.
		cmd.Err = nil
	}
	var standard [3]*os.File
	for _, b := range c.Files {
		standard[b.Number] = b.File
	}
	cmd.Dir, cmd.Env = c.Dir, environment(c.Env, c.Dir)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = standard[0], standard[1], standard[2]
	p := &Process{cmd: cmd}
	if err := cmd.Start(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, commandNotFound(c.Argv[0])
	} else if err != nil {
		return nil, StartError{false, err}
	}
	p.Pid = cmd.Process.Pid
	p.joinJob()
	return p, nil
}

// joinJob may fail, after which only the command itself can be ended.
func (p *Process) joinJob() {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return
	}
	p.job = job
	_ = p.cmd.Process.WithHandle(func(handle uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
}

// Wait returns the command's exit code.
func (p *Process) Wait() (exitCode int) {
	_ = p.cmd.Wait()
	return p.cmd.ProcessState.ExitCode()
}

// Terminate gives no grace, as Windows has no signal that asks a process to end.
func (p *Process) Terminate(time.Duration) error {
	_ = windows.TerminateJobObject(p.job, 128+uint32(syscall.SIGTERM))
	var failure error
	// A process that is already dying refuses to be killed, so only its end counts.
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Process.WithHandle(func(handle uintptr) {
		const patienceMilliseconds = 10_000
		if event, _ := windows.WaitForSingleObject(windows.Handle(handle), patienceMilliseconds); event != windows.WAIT_OBJECT_0 {
			failure = stillRunning("stop", p.cmd.Args[0], p.Pid, errors.New("ending it had no effect"))
		}
	})
	return failure
}

// Release reports whether the command died of a Ctrl-C, which retryx gets too.
func (p *Process) Release(exitCode int, _ bool) (sharedSignal bool) {
	_ = windows.CloseHandle(p.job)
	return uint32(exitCode) == uint32(windows.STATUS_CONTROL_C_EXIT)
}

// Forward does nothing: a console sends its events to every process on it.
func (*Process) Forward(os.Signal) error { return nil }

// AwaitCleanUp does nothing, as no signal is passed on.
func (*Process) AwaitCleanUp(time.Duration) {}

// SharesGroup is false, as there are no process groups to share.
func (*Process) SharesGroup() bool { return false }

// WatchGroup does nothing, as no signal is passed on.
func (*Process) WatchGroup() {}

// AnnounceResize does nothing, as no signal is passed on.
func (*Process) AnnounceResize() {}

func caughtSignals() []os.Signal { return []os.Signal{syscall.SIGINT, syscall.SIGTERM} }
func raise(syscall.Signal)       {}

// EndLeftovers ends nothing: a job object does not show which of its processes are daemons.
func (*Process) EndLeftovers(time.Duration) error { return nil }

// Exec runs the program at path and exits with its code. It returns only if the program cannot start.
func Exec(path string, argv, env []string) error {
	// The console sends Ctrl-C to the program too, which decides what it means.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	// Start adds Env to retryx's own variables, which the caller may have left out.
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); name != "" {
			env = append([]string{name}, env...)
		}
	}
	p, err := Start(Command{Path: path, Argv: argv, Env: env, Files: fd.Standard(os.Stdin, os.Stdout, os.Stderr)})
	if err == nil {
		os.Exit(p.Wait())
	}
	return err
}

// ReapOrphansDuring calls run. Only on Linux can retryx be given orphans.
func ReapOrphansDuring(run func()) { run() }
