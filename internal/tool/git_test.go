//go:build unix

// Not for Windows: these tests run git, which Wine does not have.

package tool_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"retryx/internal/tool"
)

func TestQueuedPushesArePinned(t *testing.T) {
	dir := repoWith(t, "[user]\nname=t\nemail=t@example.com\n[push]\ndefault=current\n"+remotes)
	if output, err := exec.Command("git", "-C", filepath.Join(dir, "repo"), "commit", "--allow-empty", "-m", "one").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	const main = "refs/heads/main:refs/heads/main"
	for line, want := range map[string]string{
		"git -C repo push": "git -C repo push origin " + main,
		"env -C repo git push -qu -oa --repo fork --force-with=x": "env -C repo git push -q -u -o a --force-with-lease=x: fork " + main,
		"git -C repo push --al fork":                              "git -C repo push fork " + main,
		"git -C repo push --tags --no-tags":                       "git -C repo push --no-tags origin " + main,
		"git -C repo push fork main":                              "",
		"git -C repo fetch":                                       "",
		"git push":                                                "",
		"sh -c cd␣repo␣&&␣A=1␣git␣push␣fork␣@␣2>&1␣|␣cat;␣echo␣'$x'": "sh -c cd repo && A=1 git push fork " + main + " 2>&1 | cat; echo '$x'",
		"env -C repo sh -c if␣true;␣then␣git␣push;␣fi":               "env -C repo sh -c if true; then git push origin " + main + "; fi",
		"sh -c cd␣repo;␣git␣switch␣b;␣git␣push":                      "",
		"sh -c cd␣repo;␣git␣push␣$TO":                                "",
		"sh -c (cd␣repo);␣git␣-C␣repo␣push":                          "",
	} {
		if want == "" {
			want = strings.Join(words(line), " ")
		}
		if got, err := tool.Pinned(t.Context(), words(line), dir); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
	if _, err := tool.Pinned(t.Context(), words("git -C repo -c push.default=simple push"), dir); err == nil {
		t.Error("a push that git would refuse was pinned")
	}
}

// Real git gives the exit codes.
func TestGitExitCodesThatAreAnswers(t *testing.T) {
	repo := filepath.Join(repoWith(t, "[user]\nname=t\nemail=t@example.com\n"), "repo")
	for _, c := range []struct {
		line     string
		isAnswer bool
	}{
		{"git commit --dry-run", true}, {"git commit -m nothing", false}, {"git symbolic-ref -q refs/x", true},
		{"git rev-parse -q --verify HEAD", true}, {"git rev-parse --verify HEAD", false},
		{"git diff --no-index .git/HEAD .git/config", true}, {"git diff --quiet absent", false},
		{"git grep word", true}, {"git grep -E (", false}, {"git config --get a.b", true},
		{"git ls-remote --exit-code . x", true}, {"git ls-remote --exit-code absent", false}, {"git show-ref x", true},
		{"git check-ignore a", true}, {"git ls-files --error-unmatch a", true}, {"git merge-base --is-ancestor a b", false},
	} {
		cmd := exec.Command("git", words(c.line)[1:]...)
		cmd.Dir = repo
		if cmd.Run() == nil || tool.Identify(words(c.line), repo).IsAnswer(cmd.ProcessState.ExitCode()) != c.isAnswer {
			t.Errorf("%s exits %d; want an answer: %v", c.line, cmd.ProcessState.ExitCode(), c.isAnswer)
		}
	}
}
