package testkit

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"
)

// LabelledFailure is one case of a failure corpus.
type LabelledFailure struct {
	ID             string
	Argv           []string
	Exit           int
	Stdout, Stderr string
	Retry          bool
	Class          string
	RetryAfter     float64 `json:"retry_after_s"`
}

// Judgement is what `retryx classify --json` prints.
type Judgement struct {
	Retry                          bool
	Verdict, Class, Code, Evidence string
	RetryAfter                     float64 `json:"retry_after_s"`
}

// CheckCorpora holds judge to the label of every case in both failure corpora.
func CheckCorpora(t *testing.T, judge func(*testing.T, LabelledFailure) Judgement) {
	for _, name := range []string{"captured", "kinds"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkCorpus(t, filepath.Join(Root(), "testdata", "corpus", name+".jsonl"), judge)
		})
	}
}

func checkCorpus(t *testing.T, path string, judge func(*testing.T, LabelledFailure) Judgement) {
	content, err := os.ReadFile(path)
	if err != nil || len(content) == 0 {
		t.Fatalf("no cases in %s: %v", path, err)
	}
	for line := range bytes.Lines(content) {
		var want LabelledFailure
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		if got := judge(t, want); !want.agreesWith(got) {
			t.Errorf("%s: got %+v, want retry %v, class %q, wait %v", want.ID, got, want.Retry, want.Class, want.RetryAfter)
		}
	}
}

func (f LabelledFailure) agreesWith(got Judgement) bool {
	if f.Class == "unknown" {
		return got.Verdict == "unknown"
	}
	return got.Retry == f.Retry && (!f.Retry || got.Verdict == "transient") &&
		(f.RetryAfter == 0 || math.Abs(got.RetryAfter-f.RetryAfter) < 0.01)
}
