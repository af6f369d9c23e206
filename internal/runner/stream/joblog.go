package stream

import (
	"os"
	"strings"

	"retryx/internal/runner/ps"
)

// logPipeVariable names the pipe that an enclosing retryx relays to the job's log.
const logPipeVariable = "RETRYX_LIVE_PIPE"

// jobVariable returns the name of a variable that sets a CI job apart from its
// runner, or "" outside CI. Those that name the job come first, as a runner may
// have the others itself: GitHub's does.
func jobVariable() string {
	for _, name := range []string{
		"GITHUB_RUN_ID", "GITHUB_JOB", "GITHUB_ACTION", "CI_JOB_ID", "BUILDKITE_JOB_ID", "CIRCLE_BUILD_NUM", "BUILD_BUILDID",
		"BUILD_TAG", "BITBUCKET_BUILD_NUMBER", "CODEBUILD_BUILD_ID", "DRONE_BUILD_NUMBER", "TEAMCITY_VERSION",
		"GITHUB_ACTIONS", "GITLAB_CI", "BUILDKITE", "CIRCLECI", "TF_BUILD", "JENKINS_URL", "TRAVIS", "CI",
	} {
		if value := os.Getenv(name); value != "" && value != "0" && !strings.EqualFold(value, "false") {
			return name
		}
	}
	return ""
}

// isStep rules out a process in which the variable was set by hand.
func isStep(p ps.Process, variable string) bool {
	switch {
	case variable == "":
		return false
	case os.Getenv("GITLAB_CI") != "":
		// GitLab's shell executor exports the variables inside its script, where /proc does not show them.
		return true
	case variable == "CI" && p.Pid == os.Getpid():
		// That is how CI=true retryx ... looks, while a runner starts a script.
		return false
	}
	// macOS hides the variables of its own programs, such as /bin/bash.
	has := ps.HasVariable(p.Pid, variable)
	return has == ps.Yes || has == ps.Unknown && variable != "CI"
}
