package main

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"retryx/internal/testkit"
)

const outage = 12 * time.Second

// herdResult is what a herd cost the server, and how long it kept its callers waiting.
type herdResult struct {
	callsInOutage, served int
	// meanLag runs from the end of the outage to a client's success.
	meanLag time.Duration
	cpu     time.Duration
}

// benchHerd lets many curls meet one outage, with the breaker off and shared.
func benchHerd(w *workspace) error {
	redis, err := testkit.NewRedis()
	if err != nil {
		return err
	}
	defer redis.Stop()
	stores := []struct{ name, state string }{{"file", filepath.Join(w.dir, "herd.json")}, {"Redis", redis.URL()}}
	printHeader("Clients", "Store", "Breaker", "Calls in the outage, beyond first attempts", "Mean wait after it", "Served", "CPU for each client")
	for _, herd := range []struct{ clients, rounds int }{{40, 5}, {400, 1}} {
		clients := herd.clients
		for _, store := range stores {
			var results [2][]herdResult
			for range herd.rounds {
				for i, mode := range []string{"off", "share"} {
					result, err := w.herd(clients, store.state, mode)
					if err != nil {
						return err
					}
					results[i] = append(results[i], result)
				}
			}
			off, share := medianHerd(results[0]), medianHerd(results[1])
			printHerd(clients, store.name, "off", off, off)
			printHerd(clients, store.name, "share", share, off)
			worst := math.Inf(1)
			for round, shared := range results[1] {
				worst = min(worst, results[0][round].meanLag.Seconds()/shared.meanLag.Seconds())
			}
			printRow("", "", "share, worst round", "", fmt.Sprintf("%.1f× sooner", worst), "", "")
		}
	}
	return nil
}

func printHerd(clients int, store, mode string, r, off herdResult) {
	calls, lag := fmt.Sprint(r.callsInOutage), fmt.Sprintf("%.2f s", r.meanLag.Seconds())
	if r != off {
		calls += fmt.Sprintf(" (%.1f× fewer)", float64(off.callsInOutage)/float64(r.callsInOutage))
		lag += fmt.Sprintf(" (%.1f× sooner)", off.meanLag.Seconds()/r.meanLag.Seconds())
	}
	printRow(fmt.Sprint(clients), store, mode, calls, lag, fmt.Sprint(r.served), milliseconds(r.cpu/time.Duration(clients)))
}

func medianHerd(results []herdResult) herdResult {
	return herdResult{
		callsInOutage: median(results, func(r herdResult) int { return r.callsInOutage }),
		served:        median(results, func(r herdResult) int { return r.served }),
		meanLag:       median(results, func(r herdResult) time.Duration { return r.meanLag }),
		cpu:           median(results, func(r herdResult) time.Duration { return r.cpu }),
	}
}

func median[T int | time.Duration](results []herdResult, field func(herdResult) T) T {
	values := make([]T, len(results))
	for i, result := range results {
		values[i] = field(result)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// herd gives each client its own key, as separate jobs would have. A new server
// is a new target, so no round learns from the one before.
func (w *workspace) herd(clients int, state, mode string) (herdResult, error) {
	var mu sync.Mutex
	var result herdResult
	var lag time.Duration
	seen := map[string]bool{}
	recovery := time.Now().Add(outage)
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if since := time.Since(recovery); since < 0 {
			if seen[request.URL.Path] {
				result.callsInOutage++
			}
			seen[request.URL.Path] = true
			reply.WriteHeader(http.StatusServiceUnavailable)
		} else {
			result.served, lag = result.served+1, lag+since
		}
	}))
	defer server.Close()
	var running []*exec.Cmd
	var err error
	for i := 0; i < clients && err == nil; i++ {
		client := w.command(w.retryx, "run", "--state", state, "--breaker", mode, "-n", "12", "--delay", "200ms", "--max-delay", "8s",
			"--", "curl", "-fsS", fmt.Sprintf("%s/%d", server.URL, i))
		if err = client.Start(); err == nil {
			running = append(running, client)
		}
	}
	var cpu time.Duration
	for _, client := range running {
		_ = client.Wait()
		cpu += client.ProcessState.UserTime() + client.ProcessState.SystemTime()
	}
	mu.Lock()
	defer mu.Unlock()
	result.meanLag, result.cpu = lag/time.Duration(max(result.served, 1)), cpu
	return result, err
}
