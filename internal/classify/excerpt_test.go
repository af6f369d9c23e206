package classify

import (
	"slices"
	"strings"
	"testing"
)

func TestEvidence(t *testing.T) {
	t.Parallel()
	for stderr, want := range map[string]string{
		"10%\r\x1b[31mfatal:\x1b[m  early EOF  \nbye":                                               "fatal: early EOF",
		"error: it broke\nsee the log":                                                              "error: it broke",
		strings.Repeat("x", 999):                                                                    "(a word too long to show)",
		"  " + strings.Repeat("x", 999) + " broke":                                                  "... broke",
		"error: it broke\nmake: *** [all] Error 1\nError: exit code 2":                              "error: it broke",
		"--- FAIL: TestAdd (0.00s)\n    a_test.go:5: no\nFAIL\nFAIL\tx\t0.1s":                       "--- FAIL: TestAdd (0.00s)",
		"FAILED a.py::test_add - no\n=== 1 failed in 0.1s ===":                                      "FAILED a.py::test_add - no",
		"test sum::adds ... FAILED\ntest result: FAILED. 0 passed; 1 failed":                        "test sum::adds ... FAILED",
		"not ok 1 - adds\n# fail 1":                                                                 "not ok 1 - adds",
		"✖ adds (1.2ms)\n  AssertionError: no\nℹ fail 1":                                            "✖ adds (1.2ms)",
		"FAIL a.test.js\n  ● adds\n    no\nTests: 1 failed, 1 total":                                "● adds",
		"ERROR: test_add (a.Sum.test_add)\nKeyError: 1\nFAILED (errors=1)":                          "ERROR: test_add (a.Sum.test_add)",
		"SumTest > adds FAILED\n    AssertionError\nThere were failing tests.":                      "SumTest > adds FAILED",
		"Unable to create '/a/index.lock': File exists.\n\nAnother git process seems to be running": "Unable to create '/a/index.lock': File exists.",
		"Konnte '/a/index.lock' nicht erstellen\nSembla que un altre procés de git":                 "Konnte '/a/index.lock' nicht erstellen",
		"Error: Error acquiring the state lock\nError message: no\nLock Info:\n  ID: 1":             "Error: Error acquiring the state lock",
		"one\ntwo\n\n": "two",
		"":             "exit status 1",
	} {
		if got := classifyScript(stderr).Evidence; got != want {
			t.Errorf("%q: got %q, want %q", stderr, got, want)
		}
	}
}

func TestLongEvidenceKeepsTheCauseAndCutsNoWord(t *testing.T) {
	t.Parallel()
	const url = "https://user:secret@example.com/path"
	for shift := range len(url) + 1 {
		padding := strings.Repeat("x", shift) + strings.Repeat(" "+url, 20)
		evidence := classifyScript(padding + " connection refused " + padding).Evidence
		if !strings.Contains(evidence, "connection refused") {
			t.Fatalf("the cause is lost: %q", evidence)
		}
		for field := range strings.FieldsSeq(evidence) {
			if !slices.Contains([]string{url, "connection", "refused", omission, strings.Repeat("x", shift)}, field) {
				t.Fatalf("%q is cut in %q", field, evidence)
			}
		}
	}
}
