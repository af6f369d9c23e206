//go:build unix

package gitrepo

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"retryx/internal/testkit"
)

// randomScript draws what a person or an agent might do. Each write has content
// of its own, which begins with who. A line that does not apply fails unseen.
func randomScript(t *rapid.T, who string) string {
	paths := rapid.SampledFrom([]string{"a", "b", "d", "d/a", "d/e", "d/e/f", "x.o", "d/y.o"})
	lines := rapid.SampledFrom([]string{
		"put P N", "put P N", "put P N; git add P", "put P N; git add -f P; git commit -m x", "rm -r P", "mkdir -p P",
		"rm P; ln -s N P", "test -f P && chmod 700 P", "git add -N P", "git rm --cached P", "git add -A; git commit -m x",
		"git checkout -b N", "git checkout main", "git checkout --detach", "git reset HEAD~", "git stash",
		"echo '*.o' >.gitignore", "echo e >d/.gitignore", "echo P >>.gitignore", "rm .gitignore",
	})
	script := []string{`put() { mkdir -p "$(dirname $1)"; test -L $1 || echo $2 >$1; }; set +e`}
	for i := range rapid.IntRange(3, 10).Draw(t, "lines") {
		script = append(script, strings.NewReplacer("P", paths.Draw(t, "path"), " N", fmt.Sprint(" ", who, i)).Replace(lines.Draw(t, "line")))
	}
	return strings.Join(script, "\n") + "\n:"
}

// ignoredAtStart returns the paths that the rules copied to ../rules ignore.
func (s scene) ignoredAtStart(files map[string]string) pathSet {
	ignored := pathSet{}
	script := "cd ../rules; git check-ignore " + strings.Join(slices.Collect(maps.Keys(files)), " ") + " || :"
	for path := range strings.FieldsSeq(s.sh(script)) {
		ignored[path] = true
	}
	return ignored
}

// expectNothingLost finds the content of each file on disk or under refs/retryx/.
func (s scene) expectNothingLost(files map[string]string) {
	s.t.Helper()
	now := s.files()
	saved := s.sh("git rev-list --objects --no-object-names --glob=refs/retryx | git cat-file --batch")
	for path, file := range files {
		_, content, _ := strings.Cut(file, " ")
		if now[path] != file && !strings.Contains(saved, strings.TrimSpace(content)) {
			s.t.Fatalf("%s is lost: %q", path, file)
		}
	}
}

// The rollback is cut short before a random call of git. It undoes nothing on an error, so that equals a kill.
func TestRollbackOverRandomTrees(t *testing.T) {
	t.Parallel()
	newFolder := t.TempDir
	dying := filepath.Join(newFolder(), "git")
	const wrapper = "#!/bin/sh\nif [ -e ~/calls ]; then echo >>~/calls; [ $(wc -l <~/calls) -lt $LIMIT ] || exit 9; fi\nexec git \"$@\"\n"
	if err := os.WriteFile(dying, []byte(wrapper), 0o700); err != nil {
		t.Fatal(err)
	}
	testkit.Property(t, func(t *rapid.T) {
		s := newScene(t, newFolder(), randomScript(t, "user"))
		const copyRules = `git init -q --template= ../rules; for f in .gitignore d/.gitignore; do
			if [ -f $f ]; then mkdir -p ../rules/$(dirname $f); cp $f ../rules/$f; fi; done`
		s.sh(copyRules)
		killed := rapid.IntRange(0, 2).Draw(t, "killed") == 2
		if killed {
			s.git = s.git.withEnv(fmt.Sprint("LIMIT=", rapid.IntRange(1, 14).Draw(t, "call")))
			s.git.Path = dying
		}
		before, ignoredBefore := s.state(), strings.Fields(s.sh("git ls-files -oi --exclude-standard"))
		tracked := strings.Fields(s.sh("git ls-files"))
		snapshot, err := s.open().Snapshot(t.Context())
		s.check(err)
		stash := s.sh("{\n" + randomScript(t, "agent") + "\n} >/dev/null; touch ~/calls; git stash list")
		after := s.files()

		_, err = snapshot.Rollback(t.Context())

		s.expectNothingLost(after)
		now, ignored := s.state(), s.ignoredAtStart(after)
		for _, path := range ignoredBefore {
			ignored[path] = true
		}
		maps.DeleteFunc(ignored, func(path string, _ bool) bool {
			return slices.ContainsFunc(tracked, func(name string) bool { return strings.HasPrefix(name+"/", path+"/") })
		})
		for path := range ignored {
			if now[path] != after[path] && !strings.HasPrefix(before[path], "d") {
				t.Fatalf("%s is ignored, and went from %q to %q", path, after[path], now[path])
			}
		}
		// What is ignored stays as the attempt left it, and so do the folders around it.
		for path := range ignored {
			for ; path != "."; path = filepath.Dir(path) {
				delete(before, path)
				delete(now, path)
			}
		}
		if got := s.sh("git stash list"); got != stash {
			t.Fatalf("the stash went from %q to %q", stash, got)
		}
		if err == nil {
			s.expectSame(before, now)
		} else if !killed && !strings.Contains(err.Error(), "cannot be put back") {
			t.Fatal(err)
		}
		delete(before, "(git)")
		s.expectNothingLost(before)
	})
}
