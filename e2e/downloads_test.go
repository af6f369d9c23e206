package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retryx/internal/testkit"
)

// serveCutOnce cuts the first body short.
func serveCutOnce(t *testing.T) string {
	t.Helper()
	url, _ := serveNumbered(t, func(w http.ResponseWriter, _ *http.Request, n int) {
		w.Header().Set("Content-Disposition", "attachment; filename=named")
		w.Header().Set("Content-Length", "5")
		fmt.Fprint(w, "whole"[:min(5, 3*n)])
	})
	return url
}

func TestACutDownloadLeavesOneWholeFile(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "wget")
	for line, name := range map[string]string{
		"wget -nv --tries 1 URL/kit":                "kit",
		"wget -nv --tries 1 URL/old":                "old.1",
		"wget -q --content-disposition -t1 URL/kit": "named",
		"curl -fsSOJ URL/kit":                       "named",
	} {
		s := newSandbox(t)
		s.write("old", "mine")
		got, _ := s.runQuickly("-- "+line, serveCutOnce(t))
		s.expect(got, 0)
		if s.read(name) != "whole" || s.read(name+".1") != "" || s.read("old.2") != "" || s.read("old") != "mine" {
			t.Errorf("%s: %s holds %q", line, name, s.read(name))
		}
	}
}

func TestAFileThatChangedSinceTheAttemptStays(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "wget")
	s := newSandbox(t)
	got, _ := s.run("-d", "1ms", "--done-if", "echo another >kit; false", "--", "wget", "-nv", "-t1", serveCutOnce(t)+"/kit")
	if s.expect(got, 0); s.read("kit") != "another\n" || s.read("kit.1") != "whole" {
		t.Errorf("kit holds %q, and kit.1 %q", s.read("kit"), s.read("kit.1"))
	}
}

func TestAPartialFileOfUnknownNameStopsTheRun(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "wget")
	s := newSandbox(t)
	got, _ := s.runQuickly("-- wget -nv -t1 -P out --content-disposition URL/kit", serveCutOnce(t))
	s.expect(got, 4, "partial file")
}

func TestAnErrorPageIsNoDownload(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "wget")
	for _, line := range []string{
		"curl -sSL -o tool URL", "curl -fs -o tool URL", "curl -qs -C - -o tool URL", "curl -s -D headers -o tool URL",
		"curl -s -o tool URL -o other URL", "curl -s -o tool URL --next -o other URL", "wget -qO tool URL",
	} {
		s := newSandbox(t)
		url, _ := serveAfterFault(t, "503")
		if got, report := s.runQuickly("-- "+line, url); got.exit != 0 || s.read("tool") != "done" || report.Attempts[0].Code != "HTTP.503" {
			t.Errorf("%s saved %q: %+v %+v", line, s.read("tool"), got, report)
		}
	}
}

func TestAStatusThatLastsWithoutFail(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl")
	for _, c := range []struct {
		flags                  string
		status, exit, requests int
	}{
		{"-s", 503, 65, 2},
		{"-s -w %{time_total}", 502, 65, 2},
		{"-s -w %{http_code}", 503, 0, 2},
		{"-si", 503, 0, 2},
		{"-s -D -", 503, 0, 2},
		{"-s", 404, 0, 1},
		{"-fs", 404, 22, 1},
	} {
		url, requests := serveNumbered(t, func(w http.ResponseWriter, _ *http.Request, _ int) { http.Error(w, "page", c.status) })
		got, _ := newSandbox(t).runQuickly("-n 1 -- curl "+c.flags+" URL", url)
		if got.exit != c.exit || int(requests.Load()) != c.requests || c.exit == 0 && strings.Count(got.stdout, "page") != 1 {
			t.Errorf("%+v: %d requests, %+v", c, requests.Load(), got)
		}
	}
}

func TestAnUnmetExpectationOutranksAShownStatus(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl")
	s := newSandbox(t)
	url, _ := serveAfterFault(t, "503")
	got, _ := s.runQuickly("-n 0 --expect re:200 -- curl -s -w %{http_code} URL", url)
	s.expect(got, 65)
}

func TestRetryAfterIsKeptWithoutShowingHeaders(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "wget")
	for line, status := range map[string]int{"curl -fsS": 503, "curl -fsSL": 403, "curl -s": 429, "wget -qO-": 429} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			url, _ := serveNumbered(t, func(w http.ResponseWriter, _ *http.Request, n int) {
				if n == 1 {
					w.Header().Set("Retry-After", "1")
					w.WriteHeader(status)
				}
				fmt.Fprint(w, n)
			})
			got, report := newSandbox(t).runQuickly("-- "+line+" URL", url)
			if got.stdout != "2" || report.Attempts[0].DelayMS < 500 || strings.Contains(got.stderr, "Content-Length") {
				t.Errorf("%+v %+v", got, report)
			}
		})
	}
}

func TestAdditionsChangeNothingThatTheCallerSees(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "wget")
	url, _ := serveNumbered(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		w.Header()["Date"] = nil
		if r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, r.Method, r.Header)
	})
	for _, line := range []string{
		"curl -sS URL", "curl -q -sSi URL", "curl -sSI URL", "curl -sSD - URL", "curl -sS -- URL", "curl -sS URL --next -d a URL",
		"curl -fsS URL/gone", "curl -sS URL -o", "curl --version", "wget -qO- URL", "wget --quiet -O- --post-data a URL", "wget -qO- URL/gone",
	} {
		s, temporary := newSandbox(t), t.TempDir()
		s.env = append(s.env, "TMPDIR="+temporary)
		s.write(".curlrc", "user-agent = configured\n")
		argv := strings.Fields(strings.ReplaceAll(line, "URL", url))
		bare, wrapped := s.finish(s.command(argv[0], argv[1:]...)), s.retryx(append([]string{"run", "-q", "--"}, argv...)...)
		wrapped.stderr, _, _ = strings.Cut(wrapped.stderr, "retryx:")
		if left, _ := os.ReadDir(temporary); bare != wrapped || len(left) > 0 {
			t.Errorf("%s: got %+v, want %+v, and left %v", line, wrapped, bare, left)
		}
	}
}

func TestCurlThatCannotReachTheHeaderFileRunsWithout(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "sh")
	s := newSandbox(t)
	// Like a snap, it sees another temporary folder.
	s.write("curl", "#!/bin/sh\n[ \"$1\" != -D ] || { shift 2; set -- -D /nonexistent/headers \"$@\"; }\nexec curl \"$@\"\n")
	url, requests := serveNumbered(t, func(http.ResponseWriter, *http.Request, int) {})
	if got, _ := s.runQuickly("-n 0 -- ./curl -s -d a URL", url); got.exit != 0 || requests.Load() != 1 {
		t.Errorf("%d requests, %+v", requests.Load(), got)
	}
}

func TestAptGetUpdateThatOnlyWarned(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "apt-get")
	for failures, exit := range map[int]int{1: 0, 9: 65} {
		s := newSandbox(t)
		url, _ := serveNumbered(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			switch {
			case len(s.read("retries")) < failures:
				http.Error(w, "busy", http.StatusServiceUnavailable)
			case strings.HasSuffix(r.URL.Path, "/Packages"):
				fmt.Fprint(w, "Package: kit\nVersion: 1\nArchitecture: all\n")
			default:
				http.NotFound(w, r)
			}
		})
		s.write("sources.list", "deb [trusted=yes] "+url+" ./\n")
		s.write("apt.conf", fmt.Sprintf(`Dir { Etc %[1]q; State %[1]q; Cache %[1]q; };
			Acquire::Retries "0"; APT::Sandbox::User "root";`, s.dir))
		s.env = append(s.env, "APT_CONFIG="+s.path("apt.conf"))
		got, report := s.run("-d", "1ms", "-n", "1", "--on-retry", "printf x >>retries", "--", "apt-get", "update")
		s.expect(got, exit, "W: Failed to fetch")
		if lists, _ := filepath.Glob(s.path("lists/*Packages")); report.Attempts[0].Code != "HTTP.503" || (len(lists) == 1) != (exit == 0) {
			t.Errorf("lists %v, %+v\n%s", lists, report, got.stderr)
		}
	}
}

func TestCurlIsRetriedWhenAnEarlierURLWasCut(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl")
	for _, line := range []string{"curl -fsS -O URL/a -O URL/b", "curl -O URL/a --next -O URL/b"} {
		s := newSandbox(t)
		if got, report := s.runQuickly("-- "+line, serveCutOnce(t)); got.exit != 0 || s.read("a")+s.read("b") != "wholewhole" || len(report.Attempts) != 2 {
			t.Errorf("%s: %+v\n%s", line, report, got.stderr)
		}
	}
}
