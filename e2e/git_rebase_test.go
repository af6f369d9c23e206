package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"retryx/internal/testkit/gitserver"
)

func TestRebaseLandsAPushThatLostARace(t *testing.T) {
	t.Parallel()
	for wording, lose := range lostGitRaces {
		t.Run(wording, func(t *testing.T) {
			t.Parallel()
			g := newGitScene(t)
			lose(g)
			g.sh("cd work; echo staged >>base; git add base; echo unstaged >>ours; echo new >new")
			got, story := g.push("--rebase")
			g.expect(got, 0)
			g.expectClasses(story, "rejected", "")
			g.expectOnServer("ours", "theirs", "base")
			g.expectPrinted("git -C work status -sb | tr ' ' _", "##_main...origin/main M__base _M_ours ??_new")
		})
	}
}

func TestRebaseFromAShallowDetachedCheckout(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"-- git push origin HEAD:main", "-- git push origin $(git rev-parse HEAD):refs/heads/main",
		"-c 'cd . && git push origin HEAD:main'", `-c 'to=main; git status && git push origin "HEAD:$to" && true'`,
	} {
		g := newGitScene(t)
		g.sh("git -C work push; git clone --depth 1 " + g.server.URL() + " ci; git -C ci switch --detach")
		g.commitIn("ci", "bot")
		g.rivalPush()()
		g.sh("cd ci; retryx run --rebase " + command)
		g.expectOnServer("bot", "theirs", "ours", "base")
	}
}

func TestRebaseRetriesItsOwnFetch(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.rivalPush()()
	g.server.Fail(gitserver.Meanwhile(func() {}), gitserver.Status(http.StatusBadGateway), gitserver.Hang())
	got, _ := g.push("--rebase", "--timeout", "2s", "-n", "20")
	g.expect(got, 0)
	g.expectOnServer("ours", "theirs", "base")
}

func TestRebaseEndsAtAConflict(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.rivalPush()()
	const state = "cd work; git status; git for-each-ref; git reflog; git stash list; cat *"
	g.sh("cd work; echo mine >theirs; git add theirs; git commit -m mine; echo dirty >>base")
	before := g.sh(state)
	got, story := g.push("--rebase")
	g.expect(got, 1, "conflict in theirs")
	g.expectPrinted(state, before)
	g.expectOnServer("theirs", "base")
	if len(story.Attempts) != 2 || story.Attempts[1].Code != "GIT.MERGE.CONFLICT" {
		t.Errorf("the attempts were %+v", story.Attempts)
	}
}

func TestRebaseLeavesAForcedPushAlone(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.rivalPush()()
	g.gitIn(g.server.Dir, "config", "receive.denyNonFastForwards", "true")
	for _, flag := range []string{"--force", "--force-with-lease"} {
		g.expect(g.retryx("run", "--rebase", "--", "git", "-C", "work", "push", flag), 1)
		g.expectPrinted("git -C work log --format=%s", "ours base")
	}
}

func TestTwentyRacingPushesAllLand(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	const clones = 20
	g.sh(fmt.Sprintf("for i in $(seq %d); do git clone %s $i; (cd $i; echo $i >$i; git add $i; git commit -m $i); done", clones, g.server.URL()))
	var racing sync.WaitGroup
	for i := range clones {
		racing.Go(func() {
			cmd := g.command(binary, "run", "--rebase", "--", "git", "push")
			cmd.Dir = g.path(fmt.Sprint(i + 1))
			if got := g.finish(cmd); got.exit != 0 {
				t.Errorf("clone %d exits %d:\n%s", i+1, got.exit, got.stderr)
			}
		})
	}
	racing.Wait()
	g.expectPrinted("cd "+g.server.Dir+"; git rev-list --count main; git ls-tree main | wc -l", "21 21")
}

func TestRebaseDoesNotStrandATag(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.rivalPush()()
	g.expect(g.bash("cd work; retryx wrap --rebase -- sh -ec 'git tag -am v2 v2; git push; git push --tags'"), 1, "refs/tags/v2 is on a commit")
	g.expectPrinted("git -C work ls-remote --tags origin", "")
}

func TestALostRaceSuggestsRebase(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.rivalPush()()
	for _, line := range []string{"git -C work push", "git -C work status; git -C work push"} {
		g.expect(g.retryx("run", "-c", line), 1, "push again: --rebase")
	}
}
