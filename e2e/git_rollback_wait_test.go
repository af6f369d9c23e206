//go:build unix

package e2e

import (
	"strings"
	"testing"
)

// duringWait runs a command line in "work". Once it has said a phrase, retryx is stopped while meanwhile runs.
func (g gitScene) duringWait(line, phrase, meanwhile string) result {
	return g.bash(`cd work; retryx run --rollback ` + line + ` 2>../said & run=$!
		until grep -qs '` + phrase + `' ../said; do sleep 0.02; done
		kill -STOP $run; ` + meanwhile + `; kill -CONT $run
		wait $run; code=$?; cat ../said >&2; exit $code`)
}

const limited = `echo try$RETRYX_ATTEMPT >>made; printf "HTTP 503\nRetry-After: 3\n" >&2; exit 3`

func TestRollbackSparesWhatTheUserDidDuringTheWait(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	got := g.duringWait("-n 2 -c '"+limited+"'", "rolled back", "echo mine >mine; git add mine; git commit -qm mine; echo notes >notes")
	g.expect(got, 3, "/attempt-2", "/start")
	g.expectPrinted("cd work; cat made mine notes; git log -1 --format=%s", "try3 mine notes mine")
}

func TestDoneIfSeesTheAttemptsWorkUnderRollback(t *testing.T) {
	t.Parallel()
	newGitScene(t).expectPrinted(`cd work; retryx run --rollback -d 200ms --done-if 'grep -q try2 made' \
		-c 'echo try$RETRYX_ATTEMPT >>made; echo "HTTP 502" >&2; exit 3'; cat made`, "try2")
}

func TestARollbackThatFollowsTheWaitSparesAnEditedTree(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.write("user", `#!/bin/sh
		until [ -e ../over ]; do echo mine >>mine; sleep 0.02; done`)
	got := g.bash(`cd work; ../user & retryx run --rollback --done-if false -c '` + strings.Replace(limited, "503", "502", 1) + `'
		code=$?; touch ../over; wait; exit $code`)
	g.expect(got, 3, "edited during the wait")
	g.expectPrinted("cat work/made; uniq work/mine", "try1 mine")
}

func TestRollbackRunsTakeTurnsInAWorkTree(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.write("item", `#!/bin/sh
		mkdir ../busy || touch ../overlap; echo $1 >$1; sleep 0.3; rmdir ../busy
		[ -e ../tried$1 ] || { touch ../tried$1; echo 'HTTP 503' >&2; exit 1; }`)
	g.expectPrinted(`cd work; for i in a b; do retryx queue add -d 1ms --rollback -- ../item $i >&2; done
		retryx queue drain --jobs 2 --wait; cat a b; test ! -e ../overlap`, "a b")
}

func TestTheWaitForAWorkTreeEnds(t *testing.T) {
	t.Parallel()
	newGitScene(t).expectPrinted(`cd work; retryx run --rollback -c 'touch ../held; until [ -e ../over ]; do sleep 0.02; done' &
		trap 'touch ../over; wait' EXIT; until [ -e ../held ]; do sleep 0.02; done
		retryx run --rollback --deadline 200ms -- echo ran || echo $?
		retryx queue add --rollback --deadline 200ms -- echo queued >&2; retryx queue drain >&2 || true
		retryx run --rollback -- echo ran 2>../said & until grep -qs waiting ../said; do sleep 0.02; done
		kill $!; wait $! || echo $?; touch ../over; wait; retryx queue drain`, "124 143 queued")
}

func TestARollbackInsideAnotherDoesNotWait(t *testing.T) {
	t.Parallel()
	const run = "retryx run --rollback -n 0 --deadline 1m -- "
	newGitScene(t).expectPrinted("cd work; "+run+run+run+"echo in; "+run+`env -i PATH="$PATH" HOME="$HOME" `+run+"echo bare", "in bare")
}

func TestRollbackGivesBackAPoppedStashAndARenamedIgnoredFile(t *testing.T) {
	t.Parallel()
	g := newUntidyScene(t)
	before := g.sh("cd work; echo gone >y.log; git stash list; cat x.log")
	got := g.bash(`cd work; retryx run --rollback -d 1ms -c '[ $RETRYX_ATTEMPT = 2 ] || { git reset -q --hard; git stash pop -q; mv x.log x.bak; rm y.log; exit 1; }'`)
	g.expect(got, 0, "removed or moved: y.log")
	g.expectPrinted("cd work; git stash list; cat x.log; test ! -e x.bak", before)
}

func TestAFailureNamesTheStartOnlyIfTheTreeDiffers(t *testing.T) {
	t.Parallel()
	g := newUntidyScene(t)
	for script, named := range map[string]bool{"exit 3": false, "echo x >>new; exit 3": true, "echo y >>new; kill $PPID; sleep 60": true} {
		if got := g.bash("cd work; retryx run --rollback -n 0 -c '" + script + "'; exit $?"); strings.Contains(got.stderr, "/start") != named {
			t.Errorf("%s: %+v", script, got)
		}
	}
}

func TestTwoRollbacksInAPipelineDoNotHang(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	for _, between := range []string{"|", "| cat |"} {
		got := g.bash(`cd work; retryx run --rollback --deadline 1m -- head -c 1000000 /dev/zero ` + between + ` retryx run --rollback --deadline 1m -- wc -c; true`)
		g.expect(got, 0, "around the whole pipeline")
	}
}
