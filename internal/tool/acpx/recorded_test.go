package acpx

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"retryx/internal/classify"
)

// TestMain keeps the developer's own acpx config out of sight.
func TestMain(m *testing.M) {
	for _, name := range []string{"HOME", "USERPROFILE"} {
		if err := os.Setenv(name, "testdata"); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	os.Exit(m.Run())
}

// run is one run of acpx. Those in testdata/runs.jsonl are of the real acpx and
// the scripted agent, model-labelled with what that format can show.
type run struct {
	ID               string
	Argv             []string
	Exit             int
	Stdout, Stderr   string
	Class            classify.Class
	Hazard, Rejected bool
	Answer           string
}

func recordedRuns(t testing.TB) []run {
	t.Helper()
	content, err := os.ReadFile("testdata/runs.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var runs []run
	for line := range bytes.Lines(content) {
		var r run
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		runs = append(runs, r)
	}
	return runs
}

// judge feeds stdout to a Reader in writes of the given size.
func (r run) judge(size int, rules ...classify.UserRule) (Outcome, string) {
	var answer strings.Builder
	reader := parseArgv(r.Argv).NewReader(&answer)
	for part := range slices.Chunk([]byte(r.Stdout), size) {
		_, _ = reader.Write(part)
	}
	outcome := reader.Outcome(classify.Failure{ExitCode: r.Exit, Stderr: []byte(r.Stderr)}, rules)
	return outcome, answer.String()
}

func (r run) check(t *testing.T, size int) {
	t.Helper()
	got, answer := r.judge(size)
	if got.Finding.Class != r.Class || (got.Hazard+got.Allowed != "") != r.Hazard || got.FlagRejected {
		t.Errorf("%s: got %+v, want class %q and hazard %v", r.ID, got, r.Class, r.Hazard)
	}
	if got.Finding.Failed() && (got.Finding.Evidence == "" || got.Finding.Code == "") {
		t.Errorf("%s: %+v lacks a code or evidence", r.ID, got.Finding)
	}
	if r.Answer != "" && strings.TrimSuffix(answer, "\n") != r.Answer {
		t.Errorf("%s: answer %q, want %q", r.ID, answer, r.Answer)
	}
}

func TestRecordedRuns(t *testing.T) {
	t.Parallel()
	for _, r := range recordedRuns(t) {
		for _, size := range []int{1, 7, 1 << 20} {
			r.check(t, size)
		}
	}
}

func TestRecordedRunsWithTheFormatSetByAConfigFile(t *testing.T) {
	t.Parallel()
	for _, r := range recordedRuns(t) {
		if at := slices.Index(r.Argv, "--format"); at >= 0 {
			r.Argv = slices.Delete(r.Argv, at, at+2)
			r.check(t, 64)
		}
	}
}

func TestRecordedRunsThroughATerminal(t *testing.T) {
	t.Parallel()
	terminal := strings.NewReplacer("\n", "\r\n", "[tool]", "\x1b[1m[tool]\x1b[0m", "(running)", "(\x1b[33mrunning\x1b[0m)", "[error]", "\x1b[31m[error]")
	for _, r := range recordedRuns(t) {
		r.Stdout, r.Stderr = terminal.Replace(r.Stdout), terminal.Replace(r.Stderr)
		r.check(t, 3)
	}
}

func TestAnOldAcpxRejectsTheFlagThatWasAdded(t *testing.T) {
	t.Parallel()
	for _, r := range recordedRuns(t) {
		if at := slices.Index(r.Argv, retriesFlag); at >= 0 {
			r.Argv = slices.Delete(r.Argv, at, at+2)
		}
		if got, _ := r.judge(64); got.FlagRejected != r.Rejected {
			t.Errorf("%s: got %+v", r.ID, got)
		}
	}
}

func FuzzReaderIgnoresWhereWritesAreCut(f *testing.F) {
	for at, r := range recordedRuns(f) {
		if at%10 == 0 {
			f.Add(r.Stdout, uint8(r.Exit))
		}
	}
	f.Fuzz(func(t *testing.T, stdout string, exit uint8) {
		r := run{Argv: []string{"acpx", "prompt", "hi"}, Stdout: stdout, Exit: int(exit)}
		whole, wholeAnswer := r.judge(1 << 20)
		if cut, cutAnswer := r.judge(1); cut != whole || cutAnswer != wholeAnswer {
			t.Errorf("whole: %+v %q\ncut: %+v %q", whole, wholeAnswer, cut, cutAnswer)
		}
	})
}
