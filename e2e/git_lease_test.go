package e2e

import "testing"

func TestAQueuedPushKeepsItsLease(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"-- git push --force-with-lease", "-- git push --force-with origin main", "-- git push --force-with-lease=main origin HEAD:main",
		"-- git push --force-with-lease=main:origin/main", "-- git push --force-with-lease --force-if-includes",
		"-c 'true && git push --force-with-lease'",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			g := newGitScene(t)
			g.sh("cd work; git push; git commit --amend -m mended; retryx queue add " + command + "; retryx queue drain")
			g.expectOnServer("mended", "base")
			g.rivalPush()()
			g.expect(g.bash("cd work; retryx queue add "+command+"; git fetch; retryx queue drain; true"), 0, "stale info")
			g.expectOnServer("theirs", "mended", "base")
		})
	}
}

func TestAQueuedLeaseOnANewBranchExpectsItAbsent(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.expectPrinted(`cd work; for b in free taken; do retryx queue add -- git push --force-with-lease origin HEAD:$b >&2; done
		git push origin HEAD~:refs/heads/taken; retryx queue drain >&2 || true
		for b in free taken; do git log -1 --format=%s origin/$b; done`, "ours base")
}

func TestAPushWhoseLeaseCannotBeKeptIsNotQueued(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.rivalPush()()
	g.gitIn("work", "fetch")
	for _, command := range []string{
		"-- git push --force-with-lease --force-if-includes", "-- git -c push.useForceIfIncludes push --force-with-lease",
		"-- git push --force-with-lease --mirror", "-- git push --force-with-lease origin :",
		"-c 'git push --force-with-lease origin $b'", "-c 'git switch main; git push --force-with-lease'",
	} {
		g.expect(g.bash("cd work; retryx queue add "+command), 125, "--force-with-lease expects")
	}
}

func TestRebaseLeavesADryRunAndAnAmendAlone(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.rivalPush()()
	for _, flag := range []string{"-n", "--dry-run", "--dry"} {
		g.expect(g.bash("cd work; retryx run --rebase -- git push "+flag), 1, "dry run")
	}
	g.expectPrinted("git -C work log --format=%s", "ours base")
	g.expect(g.bash("cd rival; git rm theirs; git commit --amend --allow-empty -m mended; retryx run --rebase -- git push"), 1, "undo an amend")
	g.expectOnServer("theirs", "base")
}
