package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"retryx/internal/testkit"
	"retryx/internal/testkit/gitserver"
)

// withGoCaches returns the sandbox's environment with the developer's Go caches
// and module source, so that a build in it need not start from nothing.
func withGoCaches(s *sandbox) []string {
	s.t.Helper()
	names := []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB"}
	output, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		s.t.Fatal(err)
	}
	env := slices.Clone(s.env)
	for i, value := range strings.Split(strings.TrimSpace(string(output)), "\n") {
		env = append(env, names[i]+"="+value)
	}
	return env
}

func TestDemoShowsARecoveryAndARejection(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "sh")
	s := newSandbox(t)
	s.env = withGoCaches(s)
	got := s.finish(s.command("sh", filepath.Join(testkit.Root(), "scripts", "demo")))
	s.expect(got, 0)
	rest := got.stdout
	for _, phrase := range []string{"error: 502", "retryx:", "[new branch]", "$?\n0", "Tagging", "error: 503", "Released", "1 step retried", "[rejected]", "retryx:", "$?\n1"} {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			t.Fatalf("the demo lacks %q in its place:\n%s", phrase, got.stdout)
		}
	}
}

func TestPackagedBinariesRetryAFlakyPush(t *testing.T) {
	t.Parallel()
	if os.Getenv("CI") == "" {
		testkit.Skip(t, "downloads and builds nfpm; set CI=true to run it")
	}
	testkit.Need(t, "bash", "dpkg-deb", "shasum")
	s := newSandbox(t)
	// Outside the sandbox's time limit: the first build of nfpm may take minutes.
	build := exec.CommandContext(t.Context(), "bash", filepath.Join(testkit.Root(), "scripts", "package"), "linux/"+runtime.GOARCH)
	build.Env = append(os.Environ(), "VERSION=1.2.3", "DIST="+s.dir)
	s.expect(s.finish(build), 0)
	s.expect(s.bash(`set -e
		shasum -c SHA256SUMS
		dpkg-deb -x retryx_1.2.3_*.deb deb
		mkdir archive && tar -xzf retryx_1.2.3_linux_*.tar.gz -C archive --strip-components 1
		ls deb/usr/share/{man/man1/retryx-run.1.gz,bash-completion/completions/retryx} archive/man/retryx.1.gz`), 0)

	for _, packaged := range []string{s.path("deb/usr/bin/retryx"), s.path("archive/retryx")} {
		g := newGitScene(t)
		if got := g.finish(g.command(packaged, "--version")).stdout; !strings.HasSuffix(got, " 1.2.3\n") {
			t.Errorf("%s reports %q", packaged, got)
		}
		g.server.Fail(gitserver.Status(http.StatusBadGateway))
		g.expect(g.finish(g.command(packaged, "run", "--delay", "1ms", "--", "git", "-C", "work", "push")), 0, "502")
		g.expectOnServer("ours", "base")
	}
}
