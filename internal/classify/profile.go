package classify

import (
	"fmt"
	"slices"
	"strconv"
)

// Profile is what is known of a program beyond its messages.
type Profile struct {
	Exits exitTable
	// ErrorBodyExit is set for a program whose stdout is a download. Only with
	// this exit code is it the server's account of the failure.
	ErrorBodyExit int
}

// ExitRule gives a meaning to some of a program's exit codes.
type ExitRule struct {
	Class  Class
	Code   Code
	Weight weight
	Exits  []int
}

// How much an exit code proves against the messages beside it.
const (
	Weak     = hint
	Fair     = symptom
	Strong   = cause
	Decisive = checked
)

type exitTable []ExitRule

func (t exitTable) find(exitCode int) (meaning, bool) {
	for _, rule := range t {
		if slices.Contains(rule.Exits, exitCode) {
			return meaning{rule.Class, rule.Code, rule.Weight}, true
		}
	}
	return meaning{}, false
}

func (t exitTable) lookUp(exitCode int) (Class, Code) {
	m, _ := t.find(exitCode)
	return m.class, m.code
}

// lookUpTransient is for an exit code that may be another program's, and so is
// no ground for giving up.
func (t exitTable) lookUpTransient(exitCode int) (Class, Code) {
	if class, code := t.lookUp(exitCode); class.Verdict() == Transient {
		return class, code
	}
	return "", ""
}

// shellExits hold for every program. A shell reports death by signal n as 128+n.
var shellExits = exitTable{
	{Timeout, "TIMEOUT.COMMAND", cause, []int{124}},
	{Local, CodeNotExecutable, absolute, []int{126}},
	{NotFound, CodeNotFound, absolute, []int{127}},
	{Cancelled, "PROCESS.INTERRUPTED", absolute, []int{130}},
	{Cancelled, "PROCESS.TERMINATED", symptom, []int{143}},
	{Unknown, "PROCESS.KILLED", cause, []int{137}},
	{Unknown, "PROCESS.BROKEN_PIPE", hint, []int{141}},
	{Unknown, "PROCESS.CRASHED", symptom, []int{132, 134, 135, 136, 139}},
}

func couldNotStart(exitCode int) bool { return exitCode == 126 || exitCode == 127 }

func (p Profile) explainExit(exitCode int) meaning {
	for _, table := range []exitTable{p.Exits, shellExits} {
		if m, ok := table.find(exitCode); ok {
			return m
		}
	}
	switch status := uint32(exitCode); {
	case status == windowsInterrupt:
		return meaning{Cancelled, "PROCESS.INTERRUPTED", absolute}
	case isWindowsCrash(status):
		return meaning{Unknown, "PROCESS.CRASHED", symptom}
	}
	return meaning{class: Unknown, code: codeUnknown}
}

// windowsInterrupt is STATUS_CONTROL_C_EXIT.
const windowsInterrupt = 0xC000013A

// isWindowsCrash is true of the system's error statuses, and of the exceptions of C++ and .NET.
func isWindowsCrash(status uint32) bool { return status>>28 == 0xC || status>>28 == 0xE }

// ExitText writes an exit code as its system's documents do: Windows' statuses in hexadecimal.
func ExitText(exitCode int) string {
	if status := uint32(exitCode); status >= 1<<31 {
		return fmt.Sprintf("0x%08X", status)
	}
	return strconv.Itoa(exitCode)
}

func (f Failure) messagesOnStdout() []byte {
	if exit := f.Profile.ErrorBodyExit; exit != 0 && f.ExitCode != exit {
		return nil
	}
	return f.Stdout
}
