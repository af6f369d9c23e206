//go:build unix

package e2e

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"retryx/internal/testkit"
	"retryx/internal/testkit/gitserver"
)

const releaseScript = `#!/bin/bash
set -euo pipefail
mkdir out; cd out
line() { echo "$1" | tee -a ../lines; }
line clone; git clone "$REPO" source
line pip; pip download --no-deps --progress-bar off demo
line make; make -s -j2 -f ../Makefile
line python; python3 -c 'import subprocess, sys; print(subprocess.check_output(["curl", "-sS", sys.argv[1]]))' "$URL/version"
line end; git -C source log --format=%s; ls . node_modules; curl -fsS "$URL/missing" || exit 9
`

const releaseMakefile = `all: node go
node: ; npm install --prefix . --no-audit --no-fund --loglevel error demo >/dev/null && echo node >>../lines
go: ; go mod download example.com/demo@v1.0.0 && echo go >>../lines
`

// registry serves one package called demo to npm, go and pip.
type registry struct {
	// faulty makes the first request for each path fail, and hidden makes every one a 404.
	faulty, hidden atomic.Bool
	seen           sync.Map
}

func zipped(files ...string) string {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for i := 0; i < len(files); i += 2 {
		file, _ := archive.Create(files[i])
		_, _ = file.Write([]byte(files[i+1]))
	}
	archive.Close()
	return content.String()
}

func npmTarball() string {
	const manifest = `{"name": "demo", "version": "1.0.0"}`
	var content bytes.Buffer
	compressed := gzip.NewWriter(&content)
	archive := tar.NewWriter(compressed)
	_ = archive.WriteHeader(&tar.Header{Name: "package/package.json", Mode: 0o644, Size: int64(len(manifest))})
	_, _ = archive.Write([]byte(manifest))
	archive.Close()
	compressed.Close()
	return content.String()
}

func (r *registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	const module, wheel, info = "module example.com/demo\n", "demo-1.0-py3-none-any.whl", "demo-1.0.dist-info/"
	body, found := map[string]string{
		"/version": "1.0",
		"/npm/demo": fmt.Sprintf(`{"name": "demo", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0":
			{"name": "demo", "version": "1.0.0", "dist": {"tarball": "http://%s/npm/demo.tgz"}}}}`, request.Host),
		"/npm/demo.tgz":                       npmTarball(),
		"/go/example.com/demo/@v/v1.0.0.info": `{"Version": "v1.0.0"}`,
		"/go/example.com/demo/@v/v1.0.0.mod":  module,
		"/go/example.com/demo/@v/v1.0.0.zip":  zipped("example.com/demo@v1.0.0/go.mod", module),
		"/pip/demo/":                          `<html><a href="/` + wheel + `">` + wheel + `</a></html>`,
		"/" + wheel: zipped(info+"METADATA", "Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n",
			info+"WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n", info+"RECORD", ""),
	}[request.URL.Path]
	if !found || r.hidden.Load() {
		http.NotFound(w, request)
	} else if _, again := r.seen.LoadOrStore(request.URL.Path, r.faulty.Load()); r.faulty.Load() && !again {
		http.Error(w, "try later", http.StatusBadGateway)
	} else {
		_, _ = w.Write([]byte(body))
	}
}

// withRegistry points the package managers at a registry, with their own retries off.
func withRegistry(s *sandbox) *registry {
	packages := &registry{}
	server := httptest.NewServer(packages)
	s.t.Cleanup(server.Close)
	s.env = append(s.env, "URL="+server.URL, "RETRYX_DELAY=1ms", "npm_config_registry="+server.URL+"/npm/", "npm_config_fetch_retries=0",
		"npm_config_update_notifier=false", "npm_config_cache="+s.path("out/.npm"), "GOPROXY="+server.URL+"/go", "GOSUMDB=off",
		"GOFLAGS=-modcacherw", "GOMODCACHE="+s.path("out/.go"), "GOTOOLCHAIN=local", "PIP_CONFIG_FILE="+os.DevNull,
		"PIP_INDEX_URL="+server.URL+"/pip/", "PIP_RETRIES=0", "PIP_NO_CACHE_DIR=1", "PIP_DISABLE_PIP_VERSION_CHECK=1")
	return packages
}

func TestAnUneditedJobPassesUnderWrap(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "bash", "curl", "make", "npm", "pip", "python3")
	g := newGitScene(t)
	packages := withRegistry(g.sandbox)
	g.env = append(g.env, "REPO="+g.server.URL())
	g.write("release", releaseScript)
	g.write("Makefile", releaseMakefile)

	bare := g.bash("./release")
	g.expect(bare, 9)
	if wrapped := g.bash("rm -rf out; retryx wrap -- ./release"); wrapped != bare {
		t.Errorf("with no faults, wrap gives %+v\nand the script alone %+v", wrapped, bare)
	}

	packages.seen.Clear()
	packages.faulty.Store(true)
	g.server.Fail(gitserver.Status(503), gitserver.Reset())
	faulty := g.bash("rm -rf out lines; retryx wrap -- ./release")
	g.expect(faulty, 9, "5 steps retried")
	if lines := strings.Fields(g.read("lines")); len(lines) != 7 || faulty.stdout != bare.stdout {
		t.Errorf("the lines %v ran, and printed:\n%s", lines, faulty.stdout)
	}
}

func TestWaitSeesAPackageAppear(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "npm")
	s := newSandbox(t)
	packages := withRegistry(s)
	packages.hidden.Store(true)
	waiting := s.background("wait", "--deadline", "2m", "--events", "events", "--expect", "re:^1.0.0$", "--", "npm", "view", "demo@1.0.0", "version")
	s.awaitText("events", `"event":"retry"`)
	packages.hidden.Store(false)
	if err := waiting.Wait(); err != nil {
		t.Error(err)
	}
}
