//go:build unix

// Not for Windows: these tests run curl and wget, which Wine does not have.

package tool_test

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retryx/internal/classify"
	"retryx/internal/testkit"
	"retryx/internal/tool"
)

// attempt runs the real program once, as the engine would, and cleans up if it failed.
func attempt(t rapid.TB, call tool.Call) tool.Reading {
	begun := call.Begin(tool.Setup{})
	argv := call.Argv
	if begun.Argv != nil {
		argv = begun.Argv
	}
	var stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stderr, cmd.Env = call.Dir, &stderr, []string{"PATH=" + os.Getenv("PATH")}
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	reading := begun.Read(tool.End{Failure: classify.Failure{Profile: call.Tool.Profile, ExitCode: cmd.ProcessState.ExitCode(), Stderr: stderr.Bytes()}})
	if begun.Close != nil {
		begun.Close()
	}
	if reading.Finding.Failed() {
		begun.CleanUp()
	}
	return reading
}

func filesIn(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if content, err := os.ReadFile(path); err == nil && !entry.IsDir() {
			files[filepath.ToSlash(path[len(dir)+1:])] = string(content)
		}
		return nil
	})
	return files
}

// kitServer serves one file under any name. It calls fail, if that is set, for the first GET only.
func kitServer(t *testing.T, fail *atomic.Pointer[http.HandlerFunc]) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="named"`)
		w.Header().Set("ETag", `"1"`)
		if first := fail.Load(); first != nil && r.Method == http.MethodGet {
			fail.Store(nil)
			(*first)(w, r)
			return
		}
		http.ServeContent(w, r, "", time.Unix(2e8, 0), strings.NewReader("the whole kit"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// A retry must leave what one clean run would have left, beside all that was there before or that others made meanwhile.
func TestRetriedDownloadsEndAsCleanOnesDo(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "wget", "env")
	var fail atomic.Pointer[http.HandlerFunc]
	url, top := kitServer(t, &fail), t.TempDir()
	commands := lines(`
		wget -t1 URL/kit
		wget -t1 -nv URL/kit
		wget -t1 -q URL/kit URL/kit URL/other
		wget -t1 -nv URL/
		wget -t1 -nv URL/a%20b?c=d/e
		wget -t1 -nv -P sub URL/kit
		wget -t1 -nv -e dir_prefix=sub URL/kit
		wget -t1 -nv -nc URL/kit
		wget -t1 -nv -N URL/kit
		wget -t1 -nv -c URL/kit
		wget -t1 -qO kit URL/other
		wget -t1 -nv -nc -O kit URL/other
		wget -t1 -nv --content-on-error URL/kit
		wget -t1 --content-disposition URL/kit
		wget -t1 -q --content-disposition -P sub URL/kit
		wget -t1 -N --content-disposition URL/kit
		wget -t1 -m -nH URL/kit
		curl -s -o kit URL/other
		curl -fsO URL/kit
		curl -sOJ URL/kit
		curl -sOJ --output-dir sub URL/kit
		curl -s -C - -o kit URL/kit
		curl -s --no-clobber --remote-name-all URL/kit URL/other --fail-early
		curl -fs -z kit -o kit URL/kit
		curl -fs --etag-save tag --etag-compare tag -o kit URL/kit`)
	names := []string{"kit", "kit.1", "kit.2", "other", "named", "index.html", "sub/kit", "sub/named", "notes"}
	testkit.Property(t, func(t *rapid.T) {
		before := rapid.MapOf(rapid.SampledFrom(names), rapid.SampledFrom([]string{"", "the "})).Draw(t, "before")
		cut := rapid.Bool().Draw(t, "cut")
		line := strings.ReplaceAll(commands[rapid.Uint32().Draw(t, "command")%uint32(len(commands))], "URL", url)
		clean, retried := oldFolder(t, top, before), oldFolder(t, top, before)
		if attempt(t, callIn(clean, line)).Finding.Failed() {
			return
		}
		want := filesIn(clean)
		fail.Store(firstFailure(cut, filepath.Join(retried, "neighbour")))
		if first := attempt(t, callIn(retried, line)); fail.Swap(nil) != nil {
			return // It asked for nothing.
		} else if !first.Finding.Failed() || first.Hazard != "" {
			t.Fatalf("%s: the first attempt gave %+v", line, first)
		}
		for name := range before {
			if _, err := os.Lstat(filepath.Join(retried, name)); err != nil {
				t.Fatalf("%s: the clean-up removed %s", line, name)
			}
		}
		attempt(t, callIn(retried, line))
		if want["neighbour"] = ""; !maps.Equal(filesIn(retried), want) {
			t.Fatalf("%s: got %q, want %q", line, filesIn(retried), want)
		}
	})
}

// firstFailure cuts the body short or answers 503, while another program makes a file.
func firstFailure(cut bool, neighbour string) *http.HandlerFunc {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = os.WriteFile(neighbour, nil, 0o600)
		if !cut || r.Header.Get("Range") != "" {
			http.Error(w, "busy", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Length", "13")
		_, _ = w.Write([]byte("the wh"))
	})
	return &handler
}

// oldFolder makes a folder of files that are older than the server's.
func oldFolder(t *rapid.T, top string, files map[string]string) string {
	dir, err := os.MkdirTemp(top, "")
	err = errors.Join(err, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	for name, content := range files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, time.Time{}, time.Unix(1e8, 0)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
