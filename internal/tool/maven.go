package tool

import (
	"slices"
	"strings"
)

var maven = Tool{
	Names: "mvn",
	ValueFlags: "-b -D -f -l -P -s -t -T -gs -gt -pl -rf --activate-profiles --builder --color --define --file " +
		"--global-settings --global-toolchains --log-file --projects --resume-from --settings --threads --toolchains",
	IsStep: mavenOnlyFetches,
	Effect: func(c Call) Effect {
		if mavenOnlyFetches(c) {
			return harmless(c)
		}
		return Effect{}
	},
}

// mavenOnlyFetches looks at every goal, since a phase beside them builds and tests.
func mavenOnlyFetches(c Call) bool {
	goals := c.Scan().Operands
	return len(goals) > 0 && !slices.ContainsFunc(goals, func(goal string) bool {
		name, found := strings.CutPrefix(goal, "dependency:")
		return !found || !isOneOf("go-offline|resolve*|get|copy*|sources", name)
	})
}
