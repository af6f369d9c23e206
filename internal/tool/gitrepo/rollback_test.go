//go:build unix

package gitrepo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	untidy = `save a b c; echo '*.log' >.gitignore; echo staged >>a; git add a; echo more >>a; rm b; echo new >new; chmod 600 new c
		echo ita >ita; git add -N ita; ln -s a link; echo x >run; chmod +x run; mkdir empty; echo kept >x.log;`
	conflicting = `save a; git checkout -qb side; echo side >a; git commit -qam side; git checkout -q main; echo main >a; git commit -qam main;`
	submodule   = `git init -q ../lib; (cd ../lib; save l); git submodule -q add ../lib lib; git commit -qm lib; echo dirty >>lib/l;`
)

// attempts each change the work tree, and can be rolled back whole.
var attempts = map[string]struct{ before, attempt string }{
	"edits and commits":    {untidy, "echo x >>a; rm c link; git checkout -qb other; git add -A; git commit -qm x; mkdir -p d/e; echo y >y"},
	"resets and cleans":    {untidy, "git reset -q --hard; git clean -qfd -e '*.log'; git reflog expire --expire=now --all; git gc -q --prune=now"},
	"only stages":          {untidy, "git add new"},
	"same size and time":   {untidy, "touch -r new ../time; echo old >new; touch -r ../time new"},
	"swaps kinds":          {"mkdir d; save f d/g", "rm -r f d; mkdir f; echo x >f/x; ln -s .. d"},
	"odd names":            {`echo 1 >'a "b\ é'; echo 2 >"$(printf 'c\nd')"; echo 3 >./-e; git add .; git commit -qm x; echo 4 >>./-e`, "rm ./*"},
	"unborn":               {"echo a >a; echo b >b; git add a", "save c b"},
	"no index":             {"echo a >a", "save a"},
	"detached":             {"save a; git checkout -q --detach", "git checkout -q main; save b"},
	"branches":             {"save a; git branch x; git branch y", "git branch -qD x; git checkout -qb x/z; save b; git branch -f y"},
	"leaves a merge":       {conflicting, "! git merge side"},
	"leaves a rebase":      {conflicting + "echo u >u; git add u", "! git rebase --autostash side"},
	"leaves a pick":        {conflicting, "! git cherry-pick side"},
	"finishes a pick":      {conflicting + "! git cherry-pick side", "git commit -qam picked"},
	"read-only":            {"mkdir d; save d/a", "mkdir r; echo x | tee r/x d/a; chmod 555 r d"},
	"finishes a merge":     {conflicting + "! git merge side", "git commit -qam merged"},
	"finishes a rebase":    {conflicting + "! git rebase side", "git add a; git rebase --continue"},
	"assume-unchanged":     {"save a b; git update-index --assume-unchanged a; git update-index --skip-worktree b; echo mine | tee a b", "echo x | tee a b"},
	"sparse":               {"mkdir d e; save d/a e/b; git sparse-checkout set --sparse-index d", "save d/c"},
	"split index":          {"save a; git update-index --split-index", "save b"},
	"autocrlf":             {`git config core.autocrlf true; save lf co; rm co; git checkout co; printf 'a\r\nb\n' >mixed`, "rm lf co mixed"},
	"autocrlf input":       {`git config core.autocrlf input; printf 'a\r\n' >a; git add a; git commit -qm a`, "rm a"},
	"ident":                {`echo 'a ident' >.gitattributes; echo '$Id$' >a; save a; rm a; git checkout a`, "rm a"},
	"lossy filter":         {`git config filter.f.clean 'grep -v out'; echo 'a filter=f' >.gitattributes; echo out >a; save a`, "echo x >a"},
	"stops ignoring":       {untidy + "mkdir m; echo y >m/.gitignore; echo m >>.gitignore", "rm .gitignore; git add -A; git commit -qm all"},
	"starts ignoring":      {untidy, "echo 'new\nmade' >>.gitignore; echo x >new; mkdir made; echo z >made/.gitignore; echo z >made/z"},
	"tracked and ignored":  {"mkdir d; save d/a; echo d >.gitignore; echo i >d/i", "git rm -q --cached d/a; echo x >d/a"},
	"submodule":            {submodule, "cd lib; git checkout -qb x; save l m; cd ..; git commit -qam bump"},
	"submodule edit":       {submodule, "echo more >>lib/l"},
	"submodule removed":    {submodule, "rm -rf lib"},
	"nested repository":    {"git init -q n; cd n; save a; echo b >b", "echo c >n/b"},
	"makes repositories":   {"mkdir d; save d/a", "git clone -q . copy; git init -q d"},
	"renames ignored":      {untidy, "mv x.log saved; echo x >>a"},
	"renames ignored over": {untidy + "mkdir d; echo i >d/y.log", "mv d/y.log a; rmdir d; git add a"},
	"hard links":           {"save a", "echo x >x; ln x y"},
}

func TestRollbackGivesBackTheSameTree(t *testing.T) {
	eachCase(t, attempts, func(t *testing.T, c struct{ before, attempt string }) {
		s := newScene(t, t.TempDir(), c.before)
		want := s.state()
		snapshot, err := s.open().Snapshot(t.Context())
		s.check(err)
		s.expectSame(want, s.state())
		for range 2 {
			mark, err := s.open().Mark(t.Context())
			s.check(err)
			s.sh(c.attempt)
			if changed, err := mark.Changed(t.Context()); !changed || err != nil {
				t.Errorf("Changed = %v, %v", changed, err)
			}
			differed := snapshot.Differs(t.Context())
			kept, err := snapshot.Rollback(t.Context())
			s.check(err)
			s.expectSame(want, s.state())
			s.sh("git fsck --no-dangling; git rev-parse --verify " + kept.Ref)
			if still := snapshot.Differs(t.Context()); !differed || still {
				t.Errorf("Differs = %v before the rollback, and %v after it", differed, still)
			}
		}
	})
}

// rollBack runs an attempt between a snapshot and its rollback.
func (s scene) rollBack(attempt string, own ...string) (Kept, error) {
	s.t.Helper()
	snapshot, err := s.open(own...).Snapshot(s.t.Context())
	s.check(err)
	s.sh(attempt)
	return snapshot.Rollback(s.t.Context())
}

func TestRollbackLeavesTheIndexUpToDate(t *testing.T) {
	t.Parallel()
	s := newScene(t, t.TempDir(), "echo a >a; touch -t 200001010000 a; git add a")
	_, err := s.rollBack("echo x >a")
	s.check(err)
	s.expect("git diff-files --name-only", "")
}

func TestRollbackKeepsTheAttemptsWork(t *testing.T) {
	t.Parallel()
	s := newScene(t, t.TempDir(), untidy+"git branch old")
	kept, err := s.rollBack(`git branch side $(git commit-tree -m s HEAD^{tree}); echo staged >i; git add i; echo final >i
		rm c .gitignore; git clone -q . copy; echo more >>x.log`)
	s.check(err)
	s.expect("cat x.log; git log --format=%s --all --not main --author=t@; git show "+kept.Ref+"^2:i", "kept more s staged")
	s.expect("git worktree add -q --detach ../look "+kept.Ref+"; cd ../look; cat i; ls -A", "final .git a copy i ita link new run")
	s.expect("ls "+kept.Folder, "copy.git")
}

func TestRollbackLeavesWhatIsNotItsOwn(t *testing.T) {
	t.Parallel()
	s := newScene(t, t.TempDir(), "save a; echo 1 >>a; git stash -q; git worktree add -q inner; mkfifo fifo; mkdir sub; echo '*.o' >.gitignore")
	log, err := os.Create(filepath.Join(s.git.Dir, "log"))
	s.check(err)
	defer log.Close()
	top := s.git.Dir
	s.git.Globals = []string{"-C", "sub"}
	_, err = s.rollBack(`echo 2 >>a; git stash -q; echo report >report; mkdir out; echo o >out/x.o; echo x >out/x; save b
		cd inner; save theirs; git branch also-theirs`, filepath.Join(top, "report"))
	s.check(err)
	s.expect("git stash list | wc -l; git branch --format='%(refname:short):%(subject)'; ls . out inner",
		"2 also-theirs:theirs inner:theirs main:a .: a fifo inner log out report sub inner: a theirs out: x.o")
}

func TestRollbackInALinkedWorkTree(t *testing.T) {
	t.Parallel()
	s := newScene(t, t.TempDir(), "save a; git worktree add -q ../linked; echo mine >../linked/a")
	s.git.Dir = filepath.Join(s.home, "linked")
	want := s.state()
	_, err := s.rollBack("save b; git checkout -qb other; save a")
	s.check(err)
	s.expectSame(want, s.state())
}

func TestRollbackStopsAtWhatItMayNotRemove(t *testing.T) {
	eachCase(t, map[string]struct{ attempt, stays string }{
		"cannot be put back": {"rm a; mkdir a; echo x >a/x.o", "a/x.o"},
		"under a new name":   {"save b; mv n m", "m/.git"},
		"index.lock":         {"save b; touch .git/index.lock", ".git/index.lock"},
	}, func(t *testing.T, c struct{ attempt, stays string }) {
		s := newScene(t, t.TempDir(), "save a; echo '*.o' >.gitignore; git init -q n")
		kept, err := s.rollBack(c.attempt)
		if want := strings.ReplaceAll(filepath.Base(t.Name()), "_", " "); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v", err)
		}
		s.sh("test -e " + c.stays + "; git rev-parse --verify " + kept.Ref)
	})
}

func TestAnAttemptThatOnlyLooksChangesNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t, t.TempDir(), submodule+untidy)
	mark, err := s.open(filepath.Join(s.git.Dir, "logs")).Mark(t.Context())
	s.check(err)
	if kept, err := s.rollBack("git status; echo x >y.log"); kept.Ref != "" || err != nil {
		t.Errorf("Rollback = %v, %v", kept, err)
	}
	s.sh("touch a c new; git update-index -q --refresh || :; mkdir logs; echo x >logs/1")
	if changed, err := mark.Changed(t.Context()); changed || err != nil {
		t.Errorf("Changed = %v, %v", changed, err)
	}
}

func TestOpenOutsideAWorkTree(t *testing.T) {
	t.Parallel()
	s := newScene(t, t.TempDir(), "git init -q --bare ../bare")
	for _, git := range []Git{s.git.with("-C", ".git"), s.git.with("-C", "../bare"), {Path: filepath.Join(s.home, "absent")}} {
		if _, err := Open(t.Context(), git); err == nil || !strings.Contains(err.Error(), "not in a git work tree") {
			t.Errorf("%v: %v", git.Globals, err)
		}
	}
}

func TestOldRefsArePruned(t *testing.T) {
	t.Parallel()
	s := newScene(t, t.TempDir(), `save a; (seq -f 'create refs/retryx/%g/attempt-1 HEAD' 100 159; echo create refs/retryx/0/start HEAD) |
		git update-ref --stdin`)
	snapshot, err := s.open().Snapshot(t.Context())
	s.check(err)
	s.check(snapshot.Discard(t.Context()))
	const list = "git for-each-ref --format='%(refname)' refs/retryx | "
	s.expect(list+"wc -l;"+list+"head -2", "51 refs/retryx/0/start refs/retryx/110/attempt-1")
	s.open().prune(t.Context(), time.Now().Add(keptFor+time.Hour))
	s.expect("git for-each-ref --format='%(refname)'", "refs/heads/main")
}
