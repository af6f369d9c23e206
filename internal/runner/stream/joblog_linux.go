//go:build !portable

package stream

import (
	"fmt"
	"os"
	"slices"

	"retryx/internal/runner/ps"
)

func markAsJobLog(pipe *os.File) string { return logPipeVariable + "=" + pipeName(pipe) }

func pipeName(pipe *os.File) string { return fmt.Sprintf("%x", ps.OwnFile(pipe)) }

// isJobLog reports whether stdout, a pipe or socket, is still the one that a CI
// runner gave the step, or that Kubernetes gave the container.
func isJobLog(stdout *os.File) bool {
	if marked := os.Getenv(logPipeVariable); marked != "" && marked == pipeName(stdout) {
		return true
	}
	variable, inPod := jobVariable(), os.Getenv("KUBERNETES_SERVICE_HOST") != ""
	if variable == "" && !inPod {
		return false
	}
	// The step is the topmost process that has this stdout.
	line, file := ps.Lineage(), ps.OwnFile(stdout)
	top := len(line) - 1
	for top >= 0 && ps.File(line[top].Pid, 1) != file {
		top--
	}
	if top < 0 {
		return false
	}
	step := line[top]
	outputs := slices.DeleteFunc(ps.Descriptors(step.Pid), func(d ps.Descriptor) bool { return d.Number != 1 && d.Number != 2 })
	switch {
	case len(outputs) != 2:
		return false
	case step.Parent == 0:
		// It was started from outside the container.
		return (inPod && step.Pid == 1 || isStep(step, variable)) && !isPipedWithin(file)
	}
	return isStep(step, variable) && isRunner(line[top+1:], variable, outputs)
}

// isRunner reports whether the first of a step's ancestors is outside the job, and
// reads both of the step's outputs. A shell that captures one never reads both.
func isRunner(ancestors []ps.Process, variable string, outputs []ps.Descriptor) bool {
	if len(ancestors) == 0 {
		return false
	}
	parent := ancestors[0].Pid
	switch ps.HasVariable(parent, variable) {
	case ps.Yes:
		return false
	case ps.Unknown:
		// Of root's processes only the names show. GitLab's runner starts a job through su.
		return slices.ContainsFunc(ancestors[:min(2, len(ancestors))], func(p ps.Process) bool { return p.Name == "gitlab-runner" })
	default:
	}
	open := ps.Descriptors(parent)
	return !slices.ContainsFunc(outputs, func(output ps.Descriptor) bool {
		// A socket's other end has an identity of its own, so it cannot be looked for.
		return !output.Socket && !slices.ContainsFunc(open, func(d ps.Descriptor) bool { return d.File == output.File && d.Reads })
	})
}

// isPipedWithin reports whether a pipe leads to a process in this container, as after exec > >(jq).
func isPipedWithin(pipe ps.FileID) bool {
	return slices.ContainsFunc(ps.List(), func(p ps.Process) bool { return ps.File(p.Pid, 0) == pipe })
}
