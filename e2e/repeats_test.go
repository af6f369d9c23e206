package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"retryx/internal/testkit"
)

// serveNumbered starts a server whose handler is told the number of each request, from 1.
func serveNumbered(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, n int)) (url string, requests *atomic.Int32) {
	t.Helper()
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handle(w, r, int(requests.Add(1)))
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

// serveAfterFault fails the first request with a status, a "reset" or a "timeout".
func serveAfterFault(t *testing.T, fault string) (url string, requests *atomic.Int32) {
	t.Helper()
	return serveNumbered(t, func(w http.ResponseWriter, r *http.Request, n int) {
		_, _ = io.Copy(io.Discard, r.Body)
		switch status, _ := strconv.Atoi(fault); {
		case n > 1:
			fmt.Fprint(w, "done")
		case fault == "timeout":
			<-r.Context().Done()
		case fault == "reset":
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				resetConnection(conn)
			}
		default:
			http.Error(w, "page", status)
		}
	})
}

func resetConnection(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	conn.Close()
}

func closedAddress(t *testing.T) string {
	t.Helper()
	addr, err := testkit.FreeAddr()
	if err != nil {
		t.Fatal(err)
	}
	return addr.String()
}

// runQuickly runs a line of words with short waits, in which URL stands for url.
func (s *sandbox) runQuickly(line, url string) (result, report) {
	s.t.Helper()
	return s.run(strings.Fields("-d 1ms " + strings.ReplaceAll(line, "URL", url))...)
}

func TestAWriteIsAppliedOnce(t *testing.T) {
	t.Parallel()
	for _, client := range []string{
		"curl -fsS -d a", "curl -fs --json {}", "curl -s -X PATCH", "wget --post-data a", "wget -qO- --post-data a", "gh api -f a=b",
	} {
		for fault, want := range map[string]int32{"502": 1, "504": 1, "reset": 1, "timeout": 1, "429": 2, "503": 2, "refused": 0} {
			t.Run(client+" "+fault, func(t *testing.T) {
				t.Parallel()
				testkit.Need(t, strings.Fields(client)[0])
				s := newSandbox(t)
				s.env = append(s.env, "GH_TOKEN=unused", "GH_NO_UPDATE_NOTIFIER=1")
				url, requests := serveAfterFault(t, fault)
				flags := "-n 1 "
				switch fault {
				case "refused":
					url = "http://" + closedAddress(t)
				case "timeout":
					flags += "--timeout 2s "
				}
				got, report := s.runQuickly(flags+"-- "+client+" URL/comments", url)
				// On a loaded machine, the timeout may come before the request.
				if n := requests.Load(); n != want && (fault != "timeout" || n > want) || (got.exit == 0) != (want == 2) {
					t.Fatalf("%d requests and exit %d, want %d requests:\n%s", n, got.exit, want, got.stderr)
				}
				if withheld := report.Reason == "rerun_unsafe"; withheld != (want == 1) || withheld != (len(report.Attempts) == 1) {
					t.Fatalf("%+v\n%s", report, got.stderr)
				}
			})
		}
	}
}

func TestWgetInAStringSendsAWriteOnce(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "wget")
	for _, flag := range []string{"--no-steps", "-q"} {
		url, requests := serveAfterFault(t, "reset")
		if got, report := newSandbox(t).run(flag, "-c", "wget -nv --post-data a "+url); report.Reason != "rerun_unsafe" || requests.Load() != 1 {
			t.Errorf("%s: %d requests, %+v", flag, requests.Load(), got)
		}
	}
}

func TestWritesThatMayBeRepeated(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "wget")
	for _, line := range []string{
		"--assume-idempotent -- curl -fsS -d a URL",
		"--assume-idempotent -- wget -qO- --post-data a URL",
		"--done-if false -- curl -fsS -d a URL",
		"-- curl -fsS -d a -H Idempotency-Key:1 URL",
		"-- curl -fsS -X PUT -d a URL",
		`-- curl -fsS --json {"query":"{viewer{login}}"} URL/graphql`,
	} {
		s := newSandbox(t)
		url, requests := serveAfterFault(t, "502")
		if got, _ := s.runQuickly(line, url); got.exit != 0 || got.stdout != "done" || requests.Load() != 2 {
			t.Errorf("%s: %d requests, %+v", line, requests.Load(), got)
		}
	}
}

func TestAWriteBeforeARefusalIsNotRepeated(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "wget")
	for _, line := range []string{
		"curl -fsS -d a URL/stores URL/busy",
		"curl -fsS -d a URL/stores --next -f URL/busy",
		"curl -fsS -d a URL/{stores,busy}",
		"curl -fsSL -d a URL/redirects",
		"wget --post-data a URL/stores URL/busy",
		"wget -nv --post-data a URL/redirects",
		"wget -q --post-data a URL/redirects",
	} {
		s := newSandbox(t)
		url, requests := serveNumbered(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			switch r.URL.Path {
			case "/redirects":
				http.Redirect(w, r, "/busy", http.StatusSeeOther)
			case "/busy":
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		})
		if got, report := s.runQuickly("-- "+line, url); got.exit == 0 || report.Reason != "rerun_unsafe" || requests.Load() != 2 {
			t.Errorf("%s: %d requests, %+v", line, requests.Load(), got)
		}
	}
}

// npmRegistry holds one package, and answers 504 to the publish that it stores.
func npmRegistry(t *testing.T, published bool) string {
	t.Helper()
	var mu sync.Mutex
	url, _ := serveNumbered(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		switch {
		case r.Method == http.MethodPut && published:
			http.Error(w, `{"error": "You cannot publish over the previously published versions: 1.0.0."}`, http.StatusForbidden)
		case r.Method == http.MethodPut:
			published = true
			w.WriteHeader(http.StatusGatewayTimeout)
		case published:
			_ = json.NewEncoder(w).Encode(json.RawMessage(
				`{"name": "kit", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": {"name": "kit", "version": "1.0.0"}}}`))
		default:
			http.Error(w, "{}", http.StatusNotFound)
		}
	})
	return url
}

func TestNpmPublishBehindAGatewayTimeout(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "npm")
	doneIf := []string{"--done-if", "npm view kit@1.0.0 version"}
	for name, c := range map[string]struct {
		existed bool
		flags   []string
		exit    int
		phrase  string
	}{
		"landed and asked":      {false, doneIf, 0, ""},
		"landed":                {false, nil, 1, "may have taken effect"},
		"existed before, asked": {true, doneIf, 1, "cannot publish over"},
		"existed before":        {true, nil, 1, "cannot publish over"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, url := newSandbox(t), npmRegistry(t, c.existed)
			s.write("package.json", `{"name": "kit", "version": "1.0.0", "files": []}`)
			s.write(".npmrc", fmt.Sprintf("registry=%s\n%s/:_authToken=unused\nfetch-retries=0\nupdate-notifier=false\n", url, strings.TrimPrefix(url, "http:")))
			got, report := s.run(append(append([]string{"-d", "1ms"}, c.flags...), "--", "npm", "publish")...)
			s.expect(got, c.exit, c.phrase)
			if (report.Reason == "already_done") != (c.exit == 0) || c.existed && len(report.Attempts) != 1 {
				t.Errorf("%+v\n%s", report, got.stderr)
			}
		})
	}
}
