package e2e

import (
	"strings"
	"sync/atomic"
	"testing"

	"retryx/internal/testkit/gitserver"
)

func TestShedRefusesThenAdmitsExactlyOneProbe(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(s *sandbox) {
		s.env = append(s.env, "RETRYX_BREAKER=shed", "RETRYX_TARGET=api")
		s.failTimes(5, "--breaker-open", "1h")
		ended, got := s.run("--breaker-open", "1h", "--", "touch", "ran")
		s.expect(ended, 75, "the breaker for api is open", "retryx reset --target api")
		if target := s.status().Targets[0]; got.Outcome != "shed" || len(got.Attempts) > 0 || target.Breaker != "open" || target.Health != "failing" {
			s.t.Fatalf("the report is %+v, and the target %+v", got, target)
		}
		// The open period is over for these, and the probe lasts until the nine others are shed.
		var shed atomic.Int32
		together(10, func() {
			probe := s.retryx("run", "--breaker-open", "1ms", "-c", "echo >> probes; until [ -e go ]; do sleep 0.01; done")
			if probe.exit == 75 && shed.Add(1) == 9 {
				s.write("go", "")
			}
		})
		if target := s.status().Targets[0]; s.read("probes") != "\n" || target.Breaker != "closed" || target.Health != "healthy" {
			s.t.Errorf("%d probes left the target %+v", len(s.read("probes")), target)
		}
	})
}

func TestTimeoutsOfOneToolLeaveItsSiblingRunning(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(s *sandbox) {
		s.env = append(s.env, "RETRYX_BREAKER=shed", "RETRYX_TARGET=api", "RETRYX_BREAKER_OPEN=1h")
		for range 5 {
			s.expect(s.retryx("run", "-n", "0", "-t", "10ms", "--", "sleep", "60"), 124)
		}
		s.expect(s.retryx("run", "--", "true"), 0)
		s.expect(s.retryx("run", "--", "sleep", "0"), 75)
		s.expect(s.retryx("reset", "--target", "api"), 0)
		s.expect(s.retryx("run", "--", "sleep", "0"), 0)
	})
}

func TestASkippedInvocationWakesWhenTheBreakerCloses(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(s *sandbox) {
		s.env = append(s.env, "RETRYX_TARGET=api", "RETRYX_DELAY=1h", "RETRYX_BREAKER_OPEN=1h", "RETRYX_BREAKER_THRESHOLD=1")
		s.retryx("run", "-n", "0", "-c", refusedScript)
		s.startUntil("attempt_start", "-c", "until [ -e go ]; do sleep 0.01; done")
		// Its first attempt runs and fails, and its second turn comes at once.
		second := s.startUntil("skip", "-d", "1ms", "--multiplier", "1e9", "--max-delay", "1h", "-c", `[ $RETRYX_ATTEMPT = 2 ] || { `+refusedScript+`; }`)
		s.write("go", "")
		if err := second.Wait(); err != nil {
			s.t.Error(err)
		}
	})
}

func TestAFallbackGetsTheInputAndGoesFirstWhileThePrimaryIsFailing(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(s *sandbox) {
		s.write("primary", "#!/bin/sh\necho >> primary-runs; cat; "+refusedScript)
		const script = `echo payload | retryx run -d 0 --target api --fallback 'exit 3' --fallback 'tr a-z A-Z' -- ./primary`
		for range 2 {
			got := s.bash(script)
			if s.expect(got, 0, "falling back to tr"); got.stdout != "PAYLOAD\n" || len(s.read("primary-runs")) != 4 {
				s.t.Fatalf("the caller got %q, after %d runs of the primary", got.stdout, len(s.read("primary-runs")))
			}
		}
	})
}

func TestGitsRemoteIsLookedUpOnlyWhenItMatters(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.env = append(g.env, "GIT_TRACE="+g.path("trace"))
	builtins := func() int { return strings.Count(g.read("trace"), "built-in: git") }
	g.gitIn("work", "push")
	before := builtins()
	g.gitIn("work", "push")
	bare := builtins() - before
	if ended, _ := g.push(); ended.exit != 0 || builtins()-before != 2*bare {
		t.Fatalf("a healthy push ran extra commands:\n%s", g.read("trace"))
	}
	g.server.Fail(gitserver.Status(503))
	g.push("-n", "0")
	if target := g.status().Targets[0]; !strings.Contains(g.server.URL(), "//"+target.Target+"/") || target.Health != "degraded" {
		t.Fatalf("the target is %+v", target)
	}
	if g.push(); g.status().Targets[0].Health != "healthy" {
		t.Error("a success did not reach the target's record")
	}
}
