package tool

import "retryx/internal/classify"

// checkers exit 1 for what they found, and their output may hold any words.
var checkers = Tool{
	Names: "pytest jest vitest mocha rspec phpunit bats eslint mypy flake8 ruff shellcheck diff cmp grep",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.Unknown, Code: "CHECK.FAILED", Weight: classify.Decisive, Exits: []int{1}},
	}},
}
