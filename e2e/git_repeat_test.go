package e2e

import (
	"net/http"
	"strings"
	"testing"

	"retryx/internal/testkit/gitserver"
)

// sh runs a script that must succeed, and returns its words.
func (g gitScene) sh(script string) string {
	g.t.Helper()
	got := g.bash("set -e\n" + script)
	g.expect(got, 0)
	return strings.Join(strings.Fields(got.stdout), " ")
}

func (g gitScene) expectPrinted(script, want string) {
	g.t.Helper()
	if got := g.sh(script); got != want {
		g.t.Fatalf("%s\ngot  %q\nwant %q", script, got, want)
	}
}

func TestGitCloneStartsCleanAfterASubmoduleFailed(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"-- git clone --recurse-submodules URL", "-c 'true && git clone --recurse-submodules URL repo && true'"} {
		app, lib := newGitScene(t), newGitScene(t)
		app.sh("cd work; git submodule add " + lib.server.URL() + " lib; git commit -m lib; git push")
		// git itself tries a submodule twice.
		lib.server.Fail(gitserver.Status(http.StatusBadGateway), gitserver.Status(http.StatusBadGateway))
		app.expectPrinted("retryx run -d 1ms "+strings.Replace(command, "URL", app.server.URL(), 1)+" >&2; cat repo/lib/base", "base")
	}
}

func TestGitCloneStartsCleanAfterAKill(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.server.Fail(gitserver.Hang().InUpload())
	g.expectPrinted("mkdir empty; retryx run -d 1ms -n 20 --timeout 1s --kill-after 1ms -- env --block-signal=TERM git clone "+g.server.URL()+" empty; cat empty/base", "base")
}

func TestGitCloneLeavesAFolderThatWasThere(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.expect(g.retryx("run", "-d", "1ms", "--retry-on", "GIT.WORK_TREE", "--", "git", "clone", g.server.URL(), "work"), 128)
	g.expectPrinted("git -C work log --format=%s", "ours base")
}

func TestGitDeletionThatWasAppliedIsASuccess(t *testing.T) {
	t.Parallel()
	for _, refspecs := range []string{"--delete a b", ":a :b"} {
		g := newGitScene(t)
		g.sh("git -C work push origin main:a main:b")
		args := append(strings.Fields("-d 1ms -- git -C work push origin"), strings.Fields(refspecs)...)
		g.server.Fail(gitserver.Status(http.StatusGatewayTimeout).AfterApplying())
		got, _ := g.run(args...)
		g.expect(got, 0)
		g.expectPrinted("git -C work ls-remote origin a b", "")
		if !strings.Contains(g.read("report.json"), `"already_done"`) {
			t.Errorf("the report is %s", g.read("report.json"))
		}
		// With no attempt in doubt, git's own failure stands.
		got, _ = g.run(args...)
		g.expect(got, 1, "remote ref does not exist")
	}
}

func TestGitDeletionOfSomeIsAFailure(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.sh("git -C work push origin main:a")
	g.server.Fail(gitserver.Reset())
	g.expect(g.retryx(strings.Fields("run -d 1ms -- git -C work push origin --delete a absent")...), 1)
}

func TestQueuedPushesSendTheBranchesTheyWereMadeOn(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.server.Stop()
	g.sh(`cd work; git config push.autoSetupRemote true
		defer() { retryx run -n 0 -d 1ms --breaker off --defer "$@" || [ $? = 75 ]; }
		git switch -c one; defer -- git push origin HEAD
		git switch -c two; defer -- git push origin HEAD; defer -- git push origin HEAD
		git switch -c three; retryx queue add -- git push -u
		git switch -c four; defer -c 'cd . && git push origin HEAD && echo pushed'
		git switch --detach; git commit --allow-empty -m detached; retryx queue add -- git push origin HEAD:main
		git switch -c other main`)
	if err := g.server.Start(); err != nil {
		t.Fatal(err)
	}
	visits := g.server.Visits()
	g.expectPrinted("retryx queue drain --wait >&2; git -C "+g.server.Dir+" branch --format='%(refname:short)'; git -C work config branch.three.merge",
		"four main one three two refs/heads/three")
	g.expectOnServer("detached", "ours", "base")
	if got := g.server.Visits() - visits; got != 5 {
		t.Errorf("%d pushes, want 5", got)
	}
}

func TestGitAnswersArePassedOn(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.write("work/ours", "fatal: the remote end hung up unexpectedly\n")
	for line, exit := range map[string]int{
		"diff --exit-code": 1, "diff --quiet": 1, "merge-base --is-ancestor HEAD HEAD~": 1, "grep absent": 1, "ls-remote --exit-code origin absent": 2,
	} {
		args := append([]string{"-C", "work"}, strings.Fields(line)...)
		bare := g.finish(g.command("git", args...))
		if got := g.retryx(append([]string{"run", "--retry-on", "transient,unknown", "--", "git"}, args...)...); got != bare || got.exit != exit {
			t.Errorf("git %s: got %+v, want %+v", line, got, bare)
		}
	}
}
