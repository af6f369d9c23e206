package classify

// checkRules recognise a test or a check that ran and said no. It may be flaky,
// and whatever else it prints is its subject, not the cause.
var checkRules = []rule{
	{Unknown, codeTestFailed, named, phrases{
		"--- FAIL:", "^FAIL: ", "^not ok #", "<<< FAILURE!", "<<< ERROR!", "FAILED [", "^test * ... FAILED",
		"^# failing 1",
	}, examples{"--- FAIL: TestA (0.0s)\nHTTP 503\nFAIL", "  1 failing\n\n  1) adds up"}, nearMisses{"--- PASS: TestA"}},
	{Unknown, codeTestFailed, checked, phrases{
		"panic: test timed out", "^FAIL", "= FAILURES =", "= ERRORS =", "short test summary info", "^FAILED (failures",
		"^FAILED (errors", "failing tests", "test result: FAILED", "there test failures", "^test failed",
		"some|error|following tests failed", "Failed examples:", "^FAILURES!", "Failed!  - Failed:",
		"assertion error|failed", "ERR_ASSERTION", "assertion left right failed", "^Error: expect(",
		"for async tests and hooks", "timeout of * for test",
	}, examples{"There are test failures.\nNo space left on device"}, nearMisses{"all tests passed\nconnection refused"}},
	{Unknown, "CHECK.FAILED", checked, phrases{
		"# problems # errors", "found # errors in * checked", "would reformatted|reformat", "code style issues found",
		"# offenses detected", "code rated", "^- hook id:", "^diff --git", "^Diff in", "fixable with", "coverage threshold",
		"required test coverage of", "lint|linting|linter ~ failed|errors|issues", "# ~ vulnerabilities found",
		"found broken links",
	}, examples{
		"a.js: 'b' is not defined\n✖ 2 problems (2 errors, 0 warnings)",
	}, nearMisses{"no offenses detected\nconnection refused"}},
}

// shapeRules know a line by its layout, whatever its words.
var shapeRules = []rule{
	// These are how pytest, Jest, Gradle, Node's own runner, RSpec and unittest
	// name a test. Jest's "● Console" only heads what a test printed.
	{Unknown, codeTestFailed, named, phrases{
		`^(?:FAILED \S+::| +● (?:[^C]|C[^o]|Co[^n])|\S+ > .+ FAILED$| *[✕✖×] .+ \(?[\d.]+ ?ms\)?$|rspec \./|ERROR: test\w* \()`,
	}, examples{
		"FAILED a.py::test_b - assert 503 == 200\n1 failed in 2s", "  ● sum › adds up",
	}, nearMisses{"● nginx.service - failed"}},
	// A linter puts its rule's code after the place, or its own name at the end.
	{Unknown, "CHECK.FAILED", checked, phrases{
		`^(?:\S+:\d+(?::\d+)?:? (?:[A-Z]{1,4}\d{3,4}\b|.* \[SC\d+\]$)|\S+\.go:\d+(?::\d+)?: .* \([a-z]+\)$|In (?:\S+\.\w*sh|[^.\s]+) line \d+:$)`,
	}, examples{
		"a.py:1:1: F821 undefined name 'b'", "a.go:3:1: a comment is missing (revive)", "In ./a.sh line 3:",
	}, nearMisses{"a.go:3:1: undefined: b", "In A.php line 3:\nconnection refused"}},
	{Local, codeCompile, root, phrases{
		`^\S+\.(?:[chm]|cc|[ch]pp|cxx|mm|cu|swift|java|kt|scala|zig|hs|dart|f90):\d+(?::\d+)?: (?:fatal )?[eE]rror\b`,
		`^(?:\[ERROR\] \S+\.java:\[\d|e: \S+\.kts?:)`,
		`^\S+\.go:\d+:\d+: (?:undefined|cannot use|missing return|invalid operation|not enough|too many|syntax error)`,
	}, examples{
		"a.go:5:9: undefined: ErrConnectionRefused", "a.c:9:3: error: 'ETIMEDOUT' is no type",
		"[ERROR] /A.java:[3,5] TimeoutException is never thrown",
	}, nearMisses{"12:00:01: error: connection refused"}},
	{Contention, "GIT.LOCK", root, phrases{
		`\.lock'?: File exists`,
	}, examples{
		"unable to create 'a/index.lock': File exists",
	}, nearMisses{"mkdir: cannot create directory 'a': File exists"}},
	// Go puts a place before a failed download too.
	{Local, codeCompile, hint, phrases{
		`^\S+\.(?:go|proto):\d+:\d+: `,
	}, examples{"./a.go:3:1: too few values"}, nearMisses{"a.go:3:1: example.com/b: unexpected EOF"}},
}
