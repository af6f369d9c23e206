package app

import (
	"fmt"
	"os"

	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/redact"
	"retryx/internal/runner"
	"retryx/internal/shim"
	"retryx/internal/state"
	"retryx/internal/tool"
	"retryx/internal/ui"
)

// passedVariable names the last call that a shim passed on. Meeting it again means
// that the tool is itself a wrapper, which has looked on PATH and found the shim.
const passedVariable = "RETRYX_SHIM_PASSED"

// IsShim reports whether retryx was started under the name of a tool.
func IsShim(argv0 string) bool { return tool.Named(command.NameOf(argv0)).IsShimmed() }

// Shim stands in for the tool that argv names. It retries a step, and becomes the tool for any other call.
func Shim(argv []string) Exit {
	name := shim.ToolName(argv[0])
	printer := &ui.Printer{Screen: ui.Screen{File: os.Stderr}}
	path, found := shim.Real(argv[0], name)
	if !found {
		printer.Fail(name + ": command not found")
		return Exit{Code: engine.ExitNotFound}
	}
	if argv = append([]string{name}, argv[1:]...); name != os.Args[0] {
		// A tool that finds its own files by its first word must not be led to the shim.
		argv[0] = path
	}
	job := engine.Job{Argv: argv, Path: path, Dir: WorkingDir()}
	if call := tool.Identify(argv, job.Dir); call.IsStep() && !call.InScript {
		exit, ran, err := runStep(job)
		if ran {
			return exit
		}
		if err != nil {
			printer.Warn(name + " runs without retries: " + redact.New(os.Environ(), argv).Text(err.Error()))
		}
	}
	if passed := state.Fingerprint(append(argv[1:len(argv):len(argv)], name, job.Dir)...); os.Getenv(passedVariable) == passed {
		shim.Hide()
	} else {
		_ = os.Setenv(passedVariable, passed)
	}
	printer.Fail(fmt.Sprintf("cannot run %s: %v", path, runner.Exec(path, argv, os.Environ())))
	return Exit{Code: engine.ExitNotExecutable}
}

func runStep(job engine.Job) (exit Exit, ran bool, err error) {
	flags, err := engine.StepFlags()
	if err == nil {
		job.Config, err = config.Load(config.Step, flags.Where(config.IsShared), config.Environment(config.IsShared))
	}
	if err != nil || job.Config.Base().NoSteps {
		return Exit{}, false, err
	}
	exit, err = Run(job)
	return exit, err == nil, err
}
