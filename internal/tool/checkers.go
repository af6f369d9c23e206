package tool

import "retryx/internal/classify"

// checkers exit 1 for what they found, and their output may hold any words.
var checkers = Tool{
	Names:   "jest vitest mocha rspec phpunit bats eslint mypy flake8 ruff shellcheck diff cmp grep",
	Profile: classify.Profile{Exits: []classify.ExitRule{failedCheck}},
}

var failedCheck = classify.ExitRule{Class: classify.Unknown, Code: "CHECK.FAILED", Weight: classify.Decisive, Exits: []int{1}}

// pytest exits 4 for a bad command line, and 5 when that selects no test.
var pytest = Tool{
	Names: "pytest py.test",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		failedCheck,
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Strong, Exits: []int{4, 5}},
	}},
}
