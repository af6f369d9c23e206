//go:build unix

package gitrepo

import (
	"slices"
	"strings"
	"testing"
)

// git's own dry run says what each push sends, before and after the checkout changes.
func TestAPinnedPushSendsWhatGitWould(t *testing.T) {
	const base = `save a; for r in origin fork; do git init -q --bare ../$r; git remote add $r ../$r; git push -q $r main main:trunk; done
		git branch -qu origin/main; git checkout -qb topic; save b; git tag v1;`
	type pin struct {
		script, flag string
		push         Push
	}
	eachCase(t, map[string]pin{
		"simple":      {"git push -qu origin topic; save c", "", Push{}},
		"no upstream": {"", "", Push{}},
		"other name":  {"git branch -qu origin/trunk", "", Push{}},
		"upstream":    {"git branch -qu origin/trunk; git config push.default upstream", "", Push{}},
		"mapped":      {"git branch -qu origin/trunk; git config push.default upstream", "", pushOf("topic")},
		"HEAD":        {"git branch -qu origin/trunk; git config push.default upstream", "", pushOf("HEAD")},
		"current":     {"git config push.default current", "", Push{}},
		"matching":    {"git config push.default matching", "", Push{}},
		"nothing":     {"git config push.default nothing", "", Push{}},
		"pushRemote":  {"git config branch.topic.pushRemote fork", "", Push{}},
		"URL":         {"", "", Push{Remote: "../fork"}},
		"auto set-up": {"git config push.autoSetupRemote true", "", Push{}},
		"configured":  {"git config remote.origin.push HEAD:refs/for/main", "", Push{}},
		"pattern":     {"git config remote.origin.push 'refs/heads/*:refs/heads/me/*'", "", Push{}},
		"by pattern":  {"git config remote.origin.push 'refs/heads/*:refs/heads/me/*'", "", pushOf("topic")},
		"detached":    {"git checkout -q --detach", "", pushOf("HEAD:trunk")},
		"no name":     {"git checkout -q --detach", "", pushOf("HEAD")},
		"expression":  {"save c", "", pushOf("+@~1:main :trunk tag v1")},
		"absent":      {"", "", pushOf("absent")},
		"all":         {"", "--all", Push{All: true}},
		"tags":        {"", "--tags", Push{Tags: true}},
		"no tags":     {"git tag -d v1", "--tags", Push{Tags: true}},
	}, func(t *testing.T, c pin) {
		s := newScene(t, t.TempDir(), base+c.script)
		sends := func(flag string, push Push) []string {
			lines := strings.Split(s.sh("set -f; git push -n --porcelain "+flag+" "+push.Remote+" "+strings.Join(push.Refspecs, " ")+" || :"), "\n")
			for i, line := range lines {
				// The source may be spelt in another way.
				lines[i] = line[strings.IndexByte(line, ':')+1:]
			}
			return slices.DeleteFunc(lines, func(line string) bool { return line == "" || strings.HasPrefix(line, "Would set") })
		}
		want := sends(c.flag, c.push)
		pinned, err := s.git.Pin(t.Context(), c.push)
		if (err != nil) != (len(want) == 0) {
			t.Fatalf("Pin failed with %v, and git sends %q", err, want)
		}
		s.sh("git checkout -qb later main; save later")
		if got := sends("", pinned); err == nil && !slices.Equal(got, want) {
			t.Errorf("%v sends %q, want %q", pinned, got, want)
		}
	})
}
