package classify

// checkRules recognise a test or a check that ran and said no. It may be flaky,
// and whatever else it prints is its subject, not the cause.
var checkRules = []rule{
	{Unknown, "CHECK.TEST_FAILED", checked, phrases{
		"--- FAIL:", "panic: test timed out", "^FAIL: ", "^FAIL ", "^not ok #", "= FAILURES =",
		"short test summary info", "^FAILED (failures", "^FAILED (errors", "failing tests", "test result: FAILED",
		"there are test failures", "there were test failures", "<<< FAILURE!", "<<< ERROR!", "^test failed",
		"^tests failed", "some tests failed", "error tests failed", "error test failed", "the following tests failed",
		"Failed examples:", "^FAILURES!", "Failed!  - Failed:", "assertionerror", "assertionfailederror",
		"err_assertion", "assertion failed", "assertion left right failed", "^Error: expect(", "= ERRORS =",
		"^FAILED test*", " FAILED [", "^test * ... FAILED", "for async tests and hooks", "timeout of * for a test",
	}},
	{Unknown, "CHECK.FAILED", checked, phrases{
		"# problems # errors", "# problems # error", "# problem # error", "# problem # errors",
		"found # errors in * checked", "found # error in * checked", "would be reformatted", "code style issues found",
		"offenses detected", "offense detected", "your code has been rated", "^- hook id:", "^diff --git",
		"fixable with the", "coverage threshold", "required test coverage of",
	}},
}

// failedTestsPhrases end with the number of failures in a runner's summary.
var failedTestsPhrases = phrases{
	"^# failed", "^# failing", "passed # failed", "^tests # failed", "^test suites # failed",
	"^test files # failed", "tests completed # failed", "# test failed", "# tests failed", "example # failure",
	"examples # failure", "examples # failures", "tests # failure", "tests # failures", "assertions # failures",
	"^fail #", "passed # error", "passed # errors", "tests run # failures #", "failures # errors #",
	"assertions # failures # errors",
}

func failedTests(count int) (Class, Code) {
	if count == 0 {
		return "", ""
	}
	return Unknown, "CHECK.TEST_FAILED"
}
