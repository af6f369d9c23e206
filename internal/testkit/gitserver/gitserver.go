// Package gitserver serves real git repositories on loopback, through
// `git http-backend`, and fails on cue.
package gitserver

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// Server serves one bare repository, whose default branch is main.
type Server struct {
	// Dir is the repository on disk.
	Dir string

	backend http.Handler
	address string

	mu     sync.Mutex
	web    *http.Server
	script []Fault
	visits int
}

// New creates the repository inside root, and starts serving it on a free port.
func New(root string) (*Server, error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	s := &Server{Dir: filepath.Join(root, "repo.git"), address: "127.0.0.1:0"}
	env := []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	create := exec.Command(git, "init", "--bare", "--initial-branch=main", s.Dir)
	create.Env = env
	if output, err := create.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("git init: %w: %s", err, output)
	}
	// The backend takes pushes only from a known user.
	env = append(env, "GIT_PROJECT_ROOT="+root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=test")
	s.backend = &cgi.Handler{Path: git, Args: []string{"http-backend"}, Dir: root, Env: env, Stderr: io.Discard}
	return s, s.Start()
}

// URL is the repository's address.
func (s *Server) URL() string { return "http://" + s.address + "/repo.git" }

// Start serves again after Stop, on the same port.
func (s *Server) Start() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return err
	}
	s.address = listener.Addr().String()
	s.web = &http.Server{Handler: http.HandlerFunc(s.serve)}
	// curl quietly repeats a request when a reused connection is reset, which would hide the fault.
	s.web.SetKeepAlivesEnabled(false)
	go s.web.Serve(listener) //nolint:errcheck // It always ends in an error, at Stop.
	return nil
}

// Stop closes the port and every connection.
func (s *Server) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.web.Close()
}

// Fail adds faults to the script. Each is spent on one request of its stage, in
// order; when none is left, the server works.
func (s *Server) Fail(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, faults...)
}

// Visits counts the pushes and fetches that have begun.
func (s *Server) Visits() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.visits
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	// net/http/cgi refuses a chunked body, which git sends for a large pack. The
	// backend needs no length: it reads to the end.
	r.TransferEncoding = nil
	fault := s.nextFault(r)
	if fault.afterApplying {
		s.backend.ServeHTTP(httptest.NewRecorder(), r)
	}
	if fault.answer == nil || !fault.answer(w, r) {
		s.backend.ServeHTTP(w, r)
	}
}

func (s *Server) nextFault(r *http.Request) Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.HasSuffix(r.URL.Path, "/info/refs") {
		s.visits++
	}
	if len(s.script) == 0 || s.script[0].inUpload != (r.Method == http.MethodPost) {
		return Fault{}
	}
	fault := s.script[0]
	s.script = s.script[1:]
	return fault
}
