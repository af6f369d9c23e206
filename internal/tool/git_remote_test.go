//go:build unix

// Not for Windows: these tests run git, which Wine does not have.

package tool_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"retryx/internal/policy"
	"retryx/internal/tool"
)

const remotes = `
[remote "origin"]
	url = https://me:pw@origin.example.com/r.git
[remote "fork"]
	url = git@fork.example.com:r.git
[remote "split"]
	url = https://read.example.com/r.git
	pushurl = ssh://git@write.example.com:2222/r.git
[remote "disk"]
	url = ../r.git
[url "https://long.example.com/"]
	insteadOf = short:
[url "ssh://upload.example.com/"]
	pushInsteadOf = https://mirror.example.com/
`

// repoWith makes a folder that holds "repo", a repository on the branch main.
func repoWith(t *testing.T, config string) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	if output, err := exec.Command("git", "init", "-b", "main", filepath.Join(dir, "repo")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := os.WriteFile(filepath.Join(dir, "repo", ".git", "config"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func expectTargets(t *testing.T, dir string, cases map[string]policy.TargetName) {
	t.Helper()
	for line, want := range cases {
		var got policy.TargetName
		if lookup := tool.Identify(words(line), dir).Lookup(); lookup != nil {
			got = lookup(t.Context())
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestLookupFindsTheRemote(t *testing.T) {
	const tracking = "git -c branch.main.remote=fork "
	expectTargets(t, filepath.Join(repoWith(t, remotes), "repo"), map[string]policy.TargetName{
		"git push":                                    "origin.example.com",
		"git fetch --depth 1":                         "origin.example.com",
		"git push -u -o ci.skip fork main":            "fork.example.com",
		"git push --repo=fork":                        "fork.example.com",
		"git pull -s ours split main":                 "read.example.com",
		"git push split":                              "write.example.com:2222",
		"git lfs push split main":                     "write.example.com:2222",
		"git remote update fork":                      "fork.example.com",
		"git archive --remote fork HEAD":              "fork.example.com",
		"git push short:r.git":                        "long.example.com",
		"git fetch https://mirror.example.com/r":      "mirror.example.com",
		"git push https://mirror.example.com/r":       "upload.example.com",
		tracking + "pull":                             "fork.example.com",
		tracking + "push":                             "fork.example.com",
		tracking + "-c remote.pushDefault=split push": "write.example.com:2222",
		tracking + "-c remote.pushDefault=split -c branch.main.pushRemote=origin push": "origin.example.com",
		"git push --recurse-submodules check fork":                                     "fork.example.com",
		"git push --recurse check fork":                                                "fork.example.com",
		"git -c lfs.url=https://lfs.example.com/r lfs pull":                            "lfs.example.com",
		"git -c remote.fork.lfsurl=https://lfs.example.com/r lfs fetch -I x fork":      "lfs.example.com",
		"git submodule add ../lib.git":                                                 "origin.example.com",
		"git push disk":                                                                "",
		"git push missing":                                                             "",
		"git status":                                                                   "",
		"sh -c git␣push␣$TO":                                                           "",
	})
}

func TestLookupRunsGitAsTheCommandDoes(t *testing.T) {
	expectTargets(t, repoWith(t, "[remote \"only\"]\nurl = https://example.com/r"), map[string]policy.TargetName{
		"git -C repo push":                        "example.com",
		"git --git-dir repo/.git fetch only":      "example.com",
		"env GIT_DIR=repo/.git git push":          "example.com",
		"timeout 5 env -C repo git fetch only":    "example.com",
		"sh -c cd␣repo␣&&␣git␣push":               "example.com",
		"env -C repo git push":                    "example.com",
		"sh -c GIT_DIR=repo/.git␣git␣push":        "example.com",
		"git clone -s -b main example.com:r d":    "example.com",
		"git clone helper::https://example.com/r": "example.com",
		"git clone repo copy":                     "",
		"git -C missing push":                     "",
		"./missing/git -C repo push":              "",
	})
}

func TestNeedsLookup(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]bool{
		"git -C dir push": true, "git ls-remote": true, "git lfs pull": true,
		"git commit -m push": false, "git remote add a b": false, "git archive HEAD": false, "git": false, "docker push": false,
	} {
		if got := tool.Identify(words(line), "").Lookup() != nil; got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestLookupFindsASubmodulesHost(t *testing.T) {
	repo := filepath.Join(repoWith(t, remotes+"[submodule \"c\"]\nurl = short:c"), "repo")
	const modules = "[submodule \"a\"]\npath = a\nurl = git@a.example.com:a\n[submodule \"b\"]\npath = lib/b\nurl = ../b\n" +
		"[submodule \"c\"]\npath = c\nurl = https://replaced.example.com/c\n"
	if err := os.WriteFile(filepath.Join(repo, ".gitmodules"), []byte(modules), 0o600); err != nil {
		t.Fatal(err)
	}
	expectTargets(t, repo, map[string]policy.TargetName{
		"git submodule update --init --depth 1": "a.example.com",
		"git submodule update -- lib":           "origin.example.com",
		"git submodule --quiet update c":        "long.example.com",
		"git submodule status":                  "",
	})
}
