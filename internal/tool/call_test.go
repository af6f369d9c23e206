package tool_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retryx/internal/command"
	"retryx/internal/tool"
)

func TestIdentify(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		argv     string
		name     command.Name
		args     string
		inScript bool
	}{
		{`C:\Git\GIT.EXE|push`, "git", "push", false},
		{"sudo|-u|me|env|-i|A=b|timeout|-k|1|5|/usr/bin/git|push", "git", "push", false},
		{"sudo|-Eu|me|git|push", "git", "push", false},
		{"npx|-y|acpx@0.19.1|exec", "acpx", "exec", false},
		{"npm|exec|--|@scope/tool@1|a", "tool", "a", false},
		{"flock|-w|5|/tmp/lock|acpx|exec", "acpx", "exec", false},
		{"npm|x|acpx|--|exec", "acpx", "exec", false},
		{"pnpm|acpx|exec", "acpx", "exec", false},
		{"pnpm|docker|push", "pnpm", "docker|push", false},
		{"sh|-c|cd x && git push", "git", "push", true},
		{"npm|install", "npm", "install", false},
		{"env|A=b", "env", "A=b", false},
		{"command|-v|git", "command", "-v|git", false},
		{"bash|-eo|pipefail|-c|A=b git push \"$TO\" 2>&1", "git", "push|$TO", true},
		{"sh|-ce|git push", "git", "push", true},
		{"sh|-c|git push >log origin", "git", "push|origin", true},
		{"sh|-c|git fetch && make", "sh", "-c|git fetch && make", false},
		{"sh|-c|git log \"$(make)\"", "git", "log|$(make)", true},
		{`sh|-c|git log \"; make \"`, "sh", `-c|git log \"; make \"`, false},
		{"bash|deploy.sh|-c|git push", "bash", "deploy.sh|-c|git push", false},
		{"sh|-c", "sh", "-c", false},
	} {
		got := tool.Identify(strings.Split(c.argv, "|"), "")
		if got.Name != c.name || got.InScript != c.inScript || !slices.Equal(got.Args, strings.Split(c.args, "|")) {
			t.Errorf("%s: got %+v", c.argv, got)
		}
	}
}

func TestIdentifyFollowsTheFolderAndVariables(t *testing.T) {
	t.Parallel()
	got := tool.Identify([]string{"env", "-C", "dir", "A=1", "sh", "-c", "cd sub; B=2 bin/git -c C=3 push"}, "top")
	if got.Path != "bin/git" || !slices.Equal(got.Env, []string{"A=1", "B=2"}) || got.Dir != filepath.Join("top", "dir", "sub") {
		t.Errorf("got %+v", got)
	}
}
