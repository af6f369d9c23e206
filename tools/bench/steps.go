package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const (
	jobCount    = 200
	stepsInAJob = 20
)

// benchSteps runs jobs against a server that fails one request in ten.
func benchSteps(w *workspace) error {
	var mu sync.Mutex
	var requests int
	random := rand.New(rand.NewPCG(1, 2))
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if requests++; random.IntN(10) == 0 {
			reply.WriteHeader(http.StatusBadGateway)
		}
	}))
	defer server.Close()
	job := []string{"sh", "-ec", fmt.Sprintf("for step in $(seq %d); do curl -fsS %s/$step; done", stepsInAJob, server.URL)}
	printHeader("Around the job", "Jobs that pass", "Requests for each success")
	for _, line := range []struct {
		name string
		argv []string
	}{
		{"`retryx wrap -d 10ms`", []string{w.retryx, "wrap", "-d", "10ms", "--"}},
		{"Debian's `retry -t 4 -d 0`", []string{"retry", "-t", "4", "-d", "0", "--"}},
	} {
		passed := 0
		for range jobCount {
			if w.command(line.argv[0], append(line.argv[1:], job...)...).Run() == nil {
				passed++
			}
		}
		mu.Lock()
		printRow(line.name, fmt.Sprintf("%d of %d", passed, jobCount), fmt.Sprintf("%.1f", float64(requests)/float64(passed)))
		requests = 0
		mu.Unlock()
	}
	fmt.Fprintln(os.Stdout)
	sound := httptest.NewServer(http.NotFoundHandler())
	defer sound.Close()
	return benchShim(w, sound.URL)
}

// benchShim times a call that is no step, and one that is.
func benchShim(w *workspace, url string) error {
	bare, err := w.build("./tools/bench/bare", "bare")
	if err != nil {
		return err
	}
	folder, err := w.command(w.retryx, "shims").Output()
	if err != nil {
		return err
	}
	if err := w.command("git", "init", "-q").Run(); err != nil {
		return err
	}
	printHeader("Call", "Under a bare Go wrapper", "Through its shim", "Ratio")
	for _, argv := range [][]string{{"git", "rev-parse", "--git-dir"}, {"curl", "-sS", url}} {
		shim := filepath.Join(strings.TrimSpace(string(folder)), argv[0])
		results, err := race(startupRounds, w.timing(append([]string{bare}, argv...)...), w.timing(append([]string{shim}, argv[1:]...)...))
		if err != nil {
			return err
		}
		printRow("`"+argv[0]+" "+argv[1]+"`", milliseconds(results[0].elapsed), milliseconds(results[1].elapsed), times(results[1].elapsed, results[0].elapsed))
	}
	return nil
}
