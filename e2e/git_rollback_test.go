//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"retryx/internal/testkit"
	"retryx/internal/testkit/gitserver"
)

// newUntidyScene has every kind of uncommitted work, and a script "look" that prints all of it.
func newUntidyScene(t *testing.T) gitScene {
	t.Helper()
	g := newGitScene(t)
	g.write("look", `#!/bin/sh
		git status -sb; git for-each-ref refs/heads refs/stash; git diff; git diff --cached; ls -lA | cut -c1-10; tail -n+1 ./* | grep -v more`)
	g.sh(`cd work; echo old >>base; git stash; echo '*.log' >.gitignore; echo staged >>base; git add base; echo unstaged >>base
		echo untracked >new; ln -s new link; echo run >run; chmod +x run; echo ignored >x.log`)
	return g
}

const destructiveAttempt = `echo edit >>base; rm new link; chmod -x run; git commit -qam attempt; git switch -qc other
	echo made >made; echo more >>x.log; `

func TestRollbackGivesEachAttemptAndTheFallbackTheSameTree(t *testing.T) {
	t.Parallel()
	g := newUntidyScene(t)
	want := g.sh("cd work; ../look")
	g.write("agent", "#!/bin/sh\n../look >../seen$RETRYX_ATTEMPT\n"+destructiveAttempt+"echo 'HTTP 503 Service Unavailable' >&2; exit 1")
	got := g.bash("cd work; retryx run -n 1 -d 1ms --rollback --fallback '../look >../fallback; echo last >last' -- ../agent")
	g.expect(got, 0)
	for _, seen := range []string{"seen1", "seen2", "fallback"} {
		g.expectPrinted("cat "+seen, want)
	}
	g.expectPrinted("cat work/last work/x.log", "last ignored more more")
	refs := regexp.MustCompile(`refs/retryx/\S+/attempt-\d`).FindAllString(got.stderr, -1)
	if len(refs) != 2 {
		t.Fatalf("the messages name %q:\n%s", refs, got.stderr)
	}
	g.expectPrinted("git -C work worktree add -q ../kept "+refs[0]+"; cd kept; ls; tail -1 base; git log -1 --format=%s HEAD^", "base made ours run edit attempt")
}

func TestRollbackLeavesTheLastAttemptAndTheRunsOwnFiles(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.expectPrinted(`cd work; retryx run -n 2 -d 1ms --rollback --log-dir logs --events events --report report --state state \
		-c 'echo try$RETRYX_ATTEMPT | tee -a made >&2; exit 3' 2>stderr || echo $?
		cat made; grep '^try' stderr; cat logs/* | grep '^try'; grep -c '"attempt":1' events >/dev/null`, "3 try3 try1 try2 try3 try1 try2 try3")
}

func TestRollbackThatIsNotNeededLeavesNoRef(t *testing.T) {
	t.Parallel()
	newUntidyScene(t).expectPrinted("cd work; retryx run --rollback -- touch made; git for-each-ref refs/retryx; ls made", "made")
}

func TestRollbackOutsideAWorkTreeRunsNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.expect(s.retryx("run", "--rollback", "--", "touch", "ran"), 125, "--rollback", "work tree")
	if _, err := os.Stat(s.path("ran")); err == nil {
		t.Error("the command ran")
	}
}

func TestRollbackThatFailsEndsTheRun(t *testing.T) {
	t.Parallel()
	g := newUntidyScene(t)
	got := g.bash("cd work; retryx run -d 1ms --rollback --fallback 'echo >>../runs' -c 'echo >>../runs; rm new; mkdir new; touch new/x.log; exit 3'")
	g.expect(got, 3, "new cannot be put back", "refs/retryx/")
	g.expectPrinted("wc -l <runs", "1")
}

// A git that stands first on PATH kills retryx at its nth call, for each n until the run gets through.
func TestRollbackLosesNothingToAKill(t *testing.T) {
	t.Parallel()
	for call, exit := 1, 137; exit != 0; call++ {
		g := newUntidyScene(t)
		g.write("agent", "#!/bin/sh\n[ -e ../calls ] && exit\n"+destructiveAttempt+"echo $PPID >../pid; touch ../calls; exit 1")
		g.sh("mkdir bin")
		g.write("bin/git", fmt.Sprintf(`#!/bin/sh
			if [ -e ~/calls ]; then echo >>~/calls; [ $(wc -l <~/calls) -lt %d ] || kill -9 $(cat ~/pid); fi
			PATH=${PATH#*:} exec git "$@"`, call))
		got := g.bash("cd work; PATH=~/bin:$PATH retryx run -d 1ms --rollback -- ../agent; exit $?")
		if exit = got.exit; exit != 0 {
			g.expect(got, 137)
		}
		found := g.sh("cd work; cat * || :; git log -p -m --glob=refs/retryx")
		for _, work := range []string{"staged", "unstaged", "untracked", "ignored", "edit", "made"} {
			if !strings.Contains(found, work) {
				t.Fatalf("killed at call %d, %q is lost", call, work)
			}
		}
	}
}

func TestALockLeftByAKilledGitIsRemoved(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/self/cwd"); err != nil {
		testkit.Skip(t, "needs /proc")
	}
	for _, command := range []string{"-- env --block-signal=TERM git -C work commit -a", "-c 'cd work && env --block-signal=TERM git commit -a'"} {
		g := newGitScene(t)
		g.write("editor", "#!/bin/sh\n[ -e ~/hung ] || { touch ~/hung; sleep 600; }; echo edited >$1")
		g.expectPrinted(`echo x >>work/base; touch work/.git/theirs.lock
			GIT_EDITOR=~/editor retryx run -d 1ms -n 20 --timeout 2s --kill-after 1ms `+command+` >&2
			git -C work log -1 --format=%s; ls work/.git/*.lock`, "edited work/.git/theirs.lock")
	}
}

func TestRollbackGivesBackTheWorkingDirectory(t *testing.T) {
	t.Parallel()
	newGitScene(t).expectPrinted(`mkdir work/sub; cd work/sub; echo mine >f
		retryx run -d 1ms --rollback -c 'cat f; [ $RETRYX_ATTEMPT = 2 ] || { rm -r ../sub; exit 1; }'`, "mine")
}

func TestRollbackComesBeforeDeferring(t *testing.T) {
	t.Parallel()
	newGitScene(t).expectPrinted(`cd work; retryx run -n 0 -d 1ms --rollback --defer -c 'echo edit >>base; [ -e ../up ] || { echo "HTTP 503" >&2; exit 1; }' || echo $?
		git status -s; touch ../up; retryx queue drain --wait; tr -d '\n' <base`, "75 baseedit")
}

func TestRollbackDoesNotAllowASecondPOST(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl")
	g := newGitScene(t)
	g.server.Fail(gitserver.Status(http.StatusBadGateway).InUpload())
	g.expect(g.bash("cd work; retryx run -d 1ms --rollback -c 'touch made; curl -fsS -d x "+g.server.URL()+"'"), 22, "may have been applied")
	g.sh("test -e work/made")
}

func TestRollbackAllowsTheRerunOfATurnThatEdited(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		`retryx run --rollback -- acpx --agent "$AGENT" --cwd work --approve-all exec hello`,
		`cd work; retryx run --rollback -c 'touch made; acpx --agent "$AGENT" --approve-all exec hello'`,
	} {
		b := newAgentBox(t, "tool+e529,ok")
		b.env = append(b.env, "AGENT="+b.agent)
		b.expect(b.bash("git init -q work; "+line), 0, "succeeded on attempt 2")
	}
}
