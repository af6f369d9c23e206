package process

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"
	"unsafe"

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
func Start(c Command) (*Process, error) { return start(c, environment(c.Env, c.Dir)) }

func start(c Command, env []string) (*Process, error) {
	cmd, err := newCmd(c, env)
	if err != nil {
		return nil, err
	}
	var standard [3]*os.File
	for _, b := range c.Files {
		standard[b.Number] = b.File
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = standard[0], standard[1], standard[2]
	// What it started before it had joined the job would be outside it.
	cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED
	if err := cmd.Start(); err != nil {
		return nil, StartError{errors.Is(err, fs.ErrNotExist), err}
	}
	p := &Process{cmd: cmd, Pid: cmd.Process.Pid}
	return p, cmd.Process.WithHandle(func(handle uintptr) {
		p.joinJob(windows.Handle(handle))
		_, _, _ = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(handle)
	})
}

// joinJob may fail, after which only the command itself can be ended.
func (p *Process) joinJob(process windows.Handle) {
	var err error
	if p.job, err = windows.CreateJobObject(nil, nil); err == nil {
		// The job closes when retryx is killed.
		p.limitJob(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
		_ = windows.AssignProcessToJobObject(p.job, process)
	}
}

func (p *Process) limitJob(flags uint32) {
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = flags
	// The call takes the address as a number, which would not follow a stack that moves.
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	_, _ = windows.SetInformationJobObject(p.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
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

// Release lets the command's background processes live on. It reports whether the
// command died of a Ctrl-C, which retryx gets too.
func (p *Process) Release(exitCode int, _ bool) (sharedSignal bool) {
	p.limitJob(0)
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

func raise(syscall.Signal) {}

// EndLeftovers ends nothing: a job object does not show which of its processes are daemons.
func (*Process) EndLeftovers(time.Duration) error { return nil }

// Exec runs the program at path and exits with its code. It returns only if the program cannot start.
func Exec(path string, argv, env []string) error {
	// The console sends Ctrl-C to the program too, which decides what it means.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	p, err := start(Command{Path: path, Argv: argv, Files: fd.Standard(os.Stdin, os.Stdout, os.Stderr)}, env)
	if err == nil {
		exitCode := p.Wait()
		p.Release(exitCode, false)
		os.Exit(exitCode)
	}
	return err
}

// ReapOrphansDuring calls run. Only on Linux can retryx be given orphans.
func ReapOrphansDuring(run func()) { run() }
