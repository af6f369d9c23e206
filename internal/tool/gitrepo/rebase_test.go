//go:build unix

package gitrepo

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"
)

// lostRace leaves "work" behind its origin, where the first line of "list" has changed.
const lostRace = `seq 20 >list; save base list; git init -q --bare ../origin; git remote add origin "file://$HOME/origin"; git push -qu origin main
	git clone -q ../origin ../rival; (cd ../rival; (echo 0; seq 20) >new; echo list >>new; mv new list; save theirs; git commit -qa --amend --no-edit; git push -q)
`

func (s scene) rebase(push Push) (*Push, error) {
	return s.git.Rebase(s.t.Context(), push, func(ctx context.Context, args []string) error {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = s.git.Dir, s.git.Env
		return cmd.Run()
	})
}

func pushOf(refspecs string) Push {
	if refspecs == "" {
		return Push{}
	}
	return Push{Remote: "origin", Refspecs: strings.Fields(refspecs)}
}

func TestRebaseLetsThePushLand(t *testing.T) {
	type landing struct{ script, refspecs, log, check, want string }
	eachCase(t, map[string]landing{
		"plain":            {"save ours", "", "ours theirs base", "git status -s; ls", "base list ours theirs"},
		"detached":         {"git checkout -q --detach; save ours", "HEAD:main", "ours theirs base", "git log --format=%s main", "base"},
		"other name":       {"git checkout -qb topic; save ours", "topic:main", "ours theirs base", "git log --format=%s main", "base"},
		"not current":      {"save ours; git checkout -qb other", "main", "ours theirs base", "git log --format=%s; git status -s", "ours base"},
		"behind only":      {"", "", "theirs base", "git status -s", ""},
		"has landed":       {"git pull -q; save ours; git push -q ../origin; cd ../rival; git pull -q; save next; git push -q", "", "next ours theirs base", "git status -s", ""},
		"push URL":         {"git config remote.origin.pushurl ../origin; git config remote.origin.url ../absent; save ours", "", "ours theirs base", "", ""},
		"dropped":          {"save secret; git update-ref refs/remotes/origin/main HEAD; save ours", "", "ours theirs base", "", ""},
		"other refs":       {"git config rebase.updateRefs true; save ours; git branch mark; git tag v1 HEAD~", "", "ours theirs base", "git log --format=%s mark v1", "ours base"},
		"union driver":     {"(cd ../rival; echo 'list merge=union' >.gitattributes; git add .; git commit -qm union; git push -q); sed 1s/^/x/ list >n; mv n list; git commit -qam ours", "", "ours union theirs base", "head -3 list", "0 1 x1"},
		"rolled back":      {"save ours; git pull -q --rebase; git update-ref -m '" + rollbackReason + "' refs/heads/main main@{1}; git reset -q --hard", "", "ours theirs base", "", ""},
		"older checkout":   {"git pull -q; git checkout -q HEAD~; save ours", "HEAD:main", "ours theirs base", "", ""},
		"amended unpushed": {"save ours; git commit -q --amend -m mended", "", "mended theirs base", "", ""},
		"notes":            {"git config notes.rewriteRef refs/notes/commits; save ours; git notes add -m noted", "", "ours theirs base", "git notes show", "noted"},
		"signed": {`save ours; printf '#!/bin/sh\ncat >/dev/null; echo >&2; echo "[GNUPG:] SIG_CREATED " >&2; echo seal' >../gpg; chmod +x ../gpg
			git config gpg.program ~/gpg; git config commit.gpgSign true`, "", "ours theirs base", "git cat-file commit HEAD | grep -o seal", "seal"},
		"merges": {"git checkout -qb side; save side; git checkout -q main; save ours; git merge -q side -m merge", "",
			"merge ours theirs base", "git log -1 --format=%s HEAD^2; git log --format=%s side --", "side side base"},
		"shallow": {`git clone -q --depth 1 "file://$HOME/origin" ../s; (cd ../rival; save next; git push -q); rm -rf .git ./*; mv ../s/.git ../s/* .; save ours`,
			"", "ours next theirs base", "git rev-list --count HEAD", "3"},
		"dirty": {"save ours; echo s >>ours; git add ours; echo u >>ours; rm base; echo n >new; echo i >ita; git add -N ita", "",
			"ours theirs base", "git status -s; git stash list", "D base A ita MM ours ?? new"},
		"dirty in their file": {"save ours; echo staged >>list; git add list; echo unstaged >>list; echo i >ita; git add -N ita", "",
			"ours theirs base", "git status -s; head -1 list; tail -2 list; git show :list | tail -1", "A ita MM list 0 staged unstaged staged"},
	}, func(t *testing.T, c landing) {
		s := newScene(t, t.TempDir(), lostRace+c.script)
		s.sh("mkdir -p sub")
		s.git.Globals = []string{"-C", "sub"}
		if other, err := s.rebase(pushOf(c.refspecs)); err != nil || other != nil {
			t.Fatalf("Rebase = %v, %v", other, err)
		}
		s.expect("rmdir sub || :; git push -q origin "+c.refspecs+"; git -C ../origin log --first-parent --format=%s", c.log)
		s.expect(c.check, c.want)
		s.expect("git for-each-ref refs/retryx; git worktree list | wc -l", "1")
	})
}

func TestRebaseOfACommitNamedByItsID(t *testing.T) {
	t.Parallel()
	s := newScene(t, t.TempDir(), lostRace+"save ours")
	want := s.state()
	other, err := s.rebase(pushOf(s.sh("git rev-parse HEAD") + ":refs/heads/main"))
	s.check(err)
	s.expectSame(want, s.state())
	s.expect("git push -q origin "+other.Refspecs[0]+"; git -C ../origin log --format=%s", "ours theirs base")
}

func TestRebaseThatCannotBeDoneChangesNothing(t *testing.T) {
	type refusal struct {
		script string
		push   Push
		want   string
	}
	const edit = "(echo x; seq 20; echo list) >list;"
	eachCase(t, map[string]refusal{
		"commit":      {edit + "git commit -qam ours; echo s >base; git add base; echo u >base", Push{}, "conflict in list"},
		"uncommitted": {"save ours;" + edit, Push{}, "conflict in list"},
		"untracked":   {"save ours; echo mine >theirs", Push{}, "conflict with untracked theirs"},
		"ignored":     {"save ours; echo mine >theirs; echo theirs >.gitignore", Push{}, "conflict with untracked theirs"},
		"edited merge": {"git checkout -qb side; save side; git checkout -q main; git merge -q --no-ff --no-commit side; save extra",
			Push{}, "changes of its own"},
		"amended":           {"git pull -q; git rm -q theirs; git commit -q --amend -m mended", Push{}, "undo an amend"},
		"amended, detached": {"git pull -q; git checkout -q --detach; git commit -q --amend -m mended", pushOf("HEAD:main"), "undo an amend"},
		"reset and raced":   {"git pull -q; git reset -q --hard HEAD~; save ours; cd ../rival; save next; git push -q", Push{}, "undo an amend"},
		"dry run":           {"save ours", Push{DryRun: true}, "dry run"},
		"force":             {"save ours", Push{Force: true}, "forced"},
		"plus":              {"save ours", pushOf("+main"), "forced"},
		"two branches":      {"save ours; git branch b", pushOf("main b"), "exactly one branch"},
		"ancestor":          {"save ours; save more", pushOf("HEAD~1:main"), "neither a branch"},
		"tag":               {"save ours; git tag -am v v1", Push{}, "refs/tags/v1 is on a commit"},
		"named tag":         {"save ours; git tag v1", pushOf("main v1"), "refs/tags/v1 is on a commit"},
		"unrelated":         {"git checkout -q --orphan new; save ours", pushOf("new:main"), "no history in common"},
		"elsewhere":         {"save ours; git checkout -q --detach; git worktree add -q ../linked main", pushOf("main"), "is checked out in"},
		"under way":         {"git checkout -qb side; save side; git checkout -q main; git merge -q --no-ff --no-commit side", Push{}, "under way"},
	}, func(t *testing.T, c refusal) {
		s := newScene(t, t.TempDir(), lostRace+c.script)
		const rest = "git for-each-ref; git reflog; git worktree list"
		want, wantRest := s.state(), s.sh(rest)
		_, err := s.rebase(c.push)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrConflict) != strings.Contains(err.Error(), "conflict") {
			t.Errorf("got %v, want %q", err, c.want)
		}
		s.expectSame(want, s.state())
		s.expect(rest, strings.Join(strings.Fields(wantRest), " "))
	})
}
