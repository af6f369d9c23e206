//go:build unix

package gitrepo

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

// scene is a folder "work" with a repository, in a home of its own.
type scene struct {
	t    failer
	home string
	git  Git
}

func newScene(t failer, home, script string) scene {
	t.Helper()
	s := scene{t, home, Git{Dir: filepath.Join(home, "work")}}
	// Only the scripts have an identity, so the code under test must do without.
	s.git.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	for _, name := range []string{"GIT_DEFAULT_REF_FORMAT", "GIT_DEFAULT_HASH"} {
		if value := os.Getenv(name); value != "" {
			s.git = s.git.withEnv(name + "=" + value)
		}
	}
	s.check(os.Mkdir(s.git.Dir, 0o777))
	s.check(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[user]\nuseConfigOnly\n[init]\ndefaultBranch=main\n"+
		"[protocol \"file\"]\nallow=always\n[core]\nfsync=none\n[maintenance]\nauto=false\n"), 0o600))
	s.sh("git init -q --template=\n" + script)
	return s
}

func (s scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

// sh runs a script that must succeed. `save NAME...` commits files that hold their own names.
func (s scene) sh(script string) string {
	s.t.Helper()
	const save = `save() { for f; do echo "$f" >>"$f"; git add "$f"; done; git commit -qm "$1"; }` + "\n"
	cmd := exec.Command("sh", "-ec", save+script)
	cmd.Dir = s.git.Dir
	cmd.Env = s.git.withEnv("GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t",
		"GIT_COMMITTER_EMAIL=t@example.com", "GIT_OPTIONAL_LOCKS=0", "GIT_EDITOR=true").Env
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s\n%v: %s%s", script, err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func (s scene) expect(script, want string) {
	s.t.Helper()
	if got := strings.Join(strings.Fields(s.sh(script)), " "); got != want {
		s.t.Fatalf("%s\ngot  %q\nwant %q", script, got, want)
	}
}

func (s scene) open(own ...string) *WorkTree {
	s.t.Helper()
	tree, err := Open(s.t.Context(), s.git, own...)
	s.check(err)
	return tree
}

// files describes all that is on disk outside .git, by mode and content.
func (s scene) files() map[string]string {
	s.t.Helper()
	files := map[string]string{}
	s.check(fs.WalkDir(os.DirFS(s.git.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		content, _ := os.Readlink(filepath.Join(s.git.Dir, path))
		if entry.Type().IsRegular() {
			bytes, _ := os.ReadFile(filepath.Join(s.git.Dir, path))
			content = string(bytes)
		}
		files[path] = fmt.Sprint(info.Mode(), " ", content)
		return err
	}))
	return files
}

// state adds what git says of HEAD, the branches, the index and an operation under way.
func (s scene) state() map[string]string {
	s.t.Helper()
	state := s.files()
	state["(git)"] = s.sh("git status -uno | grep -v 'HEAD detached'; git ls-files -sv; git for-each-ref refs/heads; git rev-parse -q --verify HEAD || :")
	return state
}

func (s scene) expectSame(want, got map[string]string) {
	s.t.Helper()
	for _, path := range differing(want, got) {
		s.t.Fatalf("%q is\n%q, want\n%q", path, got[path], want[path])
	}
}

func eachCase[C any](t *testing.T, cases map[string]C, test func(*testing.T, C)) {
	t.Helper()
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}
