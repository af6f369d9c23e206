package nested

import (
	"bytes"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

// Report is what an inner run tells. Of the arguments it holds only Folders, and of the output only masked evidence.
type Report struct {
	ID              string
	Tool            policy.Tool
	IsStep, IsAgent bool
	// ExitCode is the inner run's, and Finding its last failure, which is zero for a success.
	ExitCode int
	Finding  classify.Finding
	// Hidden means that it failed behind an exit code of 0.
	Hidden bool
	// Retried means that it has retried that failure to its end.
	Retried bool
	// Hazard, if set, is a clause that says why it must not be run again.
	Hazard string
	// Folders are those that an agent was given to edit.
	Folders []string
	// Lines are those that its failed attempts printed.
	Lines []Line
	// Steps are itself and the runs inside it, if they failed or were retried.
	Steps []Step
}

// Step is an inner run, as the outer one's report lists it.
type Step struct {
	Tool     policy.Tool `json:"tool"`
	Attempts int         `json:"attempts"`
	Outcome  string      `json:"outcome"`
}

// Line is the hash of a line of output.
type Line uint32

func lineOf(text []byte) Line {
	hash := fnv.New32a()
	_, _ = hash.Write(bytes.TrimSpace(text))
	return Line(hash.Sum32())
}

// LinesOf returns the lines of some streams.
func LinesOf(streams ...[]byte) []Line {
	var lines []Line
	for _, stream := range streams {
		for text := range bytes.Lines(stream) {
			lines = append(lines, lineOf(text))
		}
	}
	return lines
}

// Reading is what the inner runs of one attempt mean for it.
type Reading struct {
	// Cause is the inner run whose failure is the attempt's own, if its Finding is set.
	Cause  Report
	Hazard string
	// Stdout and Stderr lack the errors that were recovered from or handled.
	Stdout, Stderr []byte
}

// Read makes sense of the reports from one attempt at call.
func Read(reports []Report, call tool.Call, exitCode int, stdout, stderr []byte) Reading {
	reading := Reading{Stdout: stdout, Stderr: stderr}
	if len(reports) == 0 {
		return reading
	}
	required, handled := call.Script.Commands()
	settled := map[Line]int{}
	for _, report := range reports {
		if reading.Hazard == "" {
			reading.Hazard = report.Hazard
		}
		isRequired := report.isAmong(required)
		switch {
		case !report.Finding.Failed(), !isRequired && report.isAmong(handled):
			for _, line := range report.Lines {
				settled[line]++
			}
		case report.Hidden && isRequired, exitCode != 0 && (isRequired || report.explains(exitCode, stderr)):
			reading.Cause = report
		}
	}
	reading.Stderr, reading.Stdout = without(stderr, settled), without(stdout, settled)
	return reading
}

func (r Report) isAmong(commands [][]string) bool {
	return slices.ContainsFunc(commands, func(words []string) bool { return tool.Identify(words, "").Label() == r.Tool })
}

// explains reports whether a script that is out of sight passed the inner run's
// exit code on, or ended by quoting it, as make and Python do.
func (r Report) explains(exitCode int, stderr []byte) bool {
	const closing = 400
	words := strings.FieldsFunc(strings.ToLower(string(stderr[max(0, len(stderr)-closing):])), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	for i := 1; i < len(words) && r.ExitCode != 0; i++ {
		if words[i] == strconv.Itoa(r.ExitCode) && slices.Contains([]string{"error", "status", "code", "exit"}, words[i-1]) {
			return true
		}
	}
	return r.ExitCode == exitCode
}

// without drops the inner runs' own messages, and each line as often as it is counted.
func without(stream []byte, counts map[Line]int) []byte {
	var kept []byte
	for text := range bytes.Lines(stream) {
		switch line := lineOf(text); {
		case counts[line] > 0:
			counts[line]--
		case !bytes.HasPrefix(text, []byte("retryx: ")) && !bytes.Contains(text, []byte(" title=retryx::")):
			kept = append(kept, text...)
		}
	}
	return kept
}
