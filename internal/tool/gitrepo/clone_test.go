//go:build unix

package gitrepo

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retryx/internal/testkit"
)

func TestCloneNamesAreGitsOwn(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"https://h/a/b.git": "b", "https://h/a/b.git/": "b", "git@h:b": "b", "../b/.git": "b", "/x/b.bundle": "b", `C:\x\b`: "b",
	} {
		if got := cloneName(source, false); got != want {
			t.Errorf("%s is cloned into %q, want %q", source, got, want)
		}
	}
}

func TestClearingACloneRemovesOnlyWhatItMade(t *testing.T) {
	t.Parallel()
	newFolder := t.TempDir
	origin := newScene(t, newFolder(), "mkdir d; save a d/b; git clone -q --bare . ../../app.git")
	testkit.Property(t, func(t *rapid.T) {
		s := origin
		s.t = t
		s.git.Dir = newFolder()
		clone := Clone{Source: "../app.git", Folder: rapid.SampledFrom([]string{"", "app", "p/app", "link/../app"}).Draw(t, "folder")}
		flag := rapid.SampledFrom([]string{"", "--no-checkout", "--bare", "--separate-git-dir=apart"}).Draw(t, "flag")
		clone.Bare = flag == "--bare"
		if strings.HasSuffix(flag, "apart") {
			clone.SeparateGitDir = "apart"
		}
		folder := clone.Folder
		if folder == "" {
			folder = cloneName(clone.Source, clone.Bare)
		}
		draw := func(label string, scripts ...string) string {
			return strings.ReplaceAll(rapid.SampledFrom(scripts).Draw(t, label), "F", folder)
		}
		s.sh("mkdir -p p/q empty; ln -s p/q link; echo mine >mine; touch -t 200001010000 mine;" + draw("before",
			"", "", "", "mkdir F", "mkdir F; echo x >F/a", "mkdir -p F/sub", "echo x >F", "git clone -q ../app.git F", "ln -s $PWD/empty F", "mkdir apart"))
		before := s.files()
		site := s.git.BeforeClone(clone)
		meanwhile := draw("meanwhile", "", "", "echo note >F/note", "mv mine F/a")
		s.sh(fmt.Sprintf("if git clone -q %s ../app.git %s; then :; %s\nfi", flag, clone.Folder, meanwhile))
		want := s.files()
		if site != nil {
			s.check(site.Clear(t.Context()))
			if meanwhile == "" {
				want = before
			}
		}
		s.expectSame(want, s.files())
	})
}

func TestOnlyTheKilledAttemptsLocksAreRemoved(t *testing.T) {
	t.Parallel()
	if mayBeHeld(nil, nil) {
		testkit.Skip(t, "needs /proc")
	}
	s := newScene(t, t.TempDir(), "save a; touch .git/config.lock")
	began := time.Now()
	testkit.Eventually(t, "the clock of files to tick", func() bool {
		s.sh("mkdir -p .git/modules/m; touch .git/index.lock .git/modules/m/HEAD.lock")
		return len(locksMade(filepath.Join(s.git.Dir, ".git"), began, time.Now())) == 2
	})
	living := exec.Command("git", "cat-file", "--batch")
	living.Dir = s.git.Dir
	input, _ := living.StdinPipe()
	s.check(living.Start())
	s.git.RemoveLocks(t.Context(), began, time.Now())
	s.expect("find .git -name '*.lock' | wc -l", "3")
	input.Close()
	s.check(living.Wait())
	s.git.RemoveLocks(t.Context(), began, time.Now())
	s.expect("find .git -name '*.lock'", ".git/config.lock")
}
