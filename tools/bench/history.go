package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"retryx/internal/classify"
	"retryx/internal/history"
	"retryx/internal/location"
	"retryx/internal/policy"
	"retryx/internal/state"
	"retryx/internal/testkit"
)

// benchHistory measures what recording costs a success, and reading a long history.
func benchHistory(w *workspace) error {
	redis, err := testkit.NewRedis()
	if err != nil {
		return err
	}
	defer redis.Stop()
	if err := w.benchRecording(redis.Addr); err != nil {
		return err
	}
	bare, err := w.build("./tools/bench/bare", "bare")
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stdout)
	printHeader("Store", "Runs recorded", "Runs kept", "`stats`", "Bare start-ups", "Memory", "`history`")
	for _, runs := range []int{100_000, 1_000_000} {
		for i, where := range []string{filepath.Join(w.dir, fmt.Sprint("history", runs)), fmt.Sprintf("%s?prefix=%d:", redis.URL(), runs)} {
			if err := w.benchReading([]string{"File", "Redis"}[i], where, runs, bare); err != nil {
				return err
			}
		}
	}
	return nil
}

// benchRecording compares with --state none, which also skips reading the state,
// so the difference is an upper bound.
func (w *workspace) benchRecording(redisAddr string) error {
	run := func(where string) contender { return w.timing(w.retryx, "run", "--state", where, "--", "echo", "hi") }
	results, err := race(startupRounds, run("none"), run(filepath.Join(w.dir, "recorded.json")))
	if err != nil {
		return err
	}
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer proxy.Close()
	var trips tripCounter
	go trips.relay(proxy, redisAddr)
	_, err = run("redis://" + proxy.Addr().String())()
	printHeader("A first-try success", "`--state none`", "File", "Ratio", "Round trips to Redis", "Of those, for the history")
	printRow("`run -- echo hi`", milliseconds(results[0].elapsed), milliseconds(results[1].elapsed), times(results[1].elapsed, results[0].elapsed),
		fmt.Sprint(trips.all.Load()), fmt.Sprint(trips.history.Load()))
	return err
}

// tripCounter counts a client's requests. Each is one write, as it then waits for the answer.
type tripCounter struct{ all, history atomic.Int32 }

func (c *tripCounter) Write(request []byte) (int, error) {
	if c.all.Add(1); bytes.Contains(request, []byte("history")) {
		c.history.Add(1)
	}
	return len(request), nil
}

func (c *tripCounter) relay(proxy net.Listener, addr string) {
	client, err := proxy.Accept()
	if err != nil {
		return
	}
	defer client.Close()
	if server, err := net.Dial("tcp", addr); err == nil {
		defer server.Close()
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, io.TeeReader(client, c))
	}
}

func (w *workspace) benchReading(name, where string, runs int, bare string) error {
	kept, size, err := fillHistory(where, runs)
	if err != nil {
		return err
	}
	results, err := race(11, w.timing(bare, "true"), w.timing(w.retryx, "stats", "--since", "30d", "--state", where), w.timing(w.retryx, "history", "--state", where))
	if err != nil {
		return err
	}
	memory, err := w.peakMemory("$WATCH retryx stats --since 30d --state '"+where+"' >/dev/null && echo 0", 0)
	printRow(name, fmt.Sprint(runs), fmt.Sprintf("%d in %.1f of %d MiB", kept, float64(size)/megabyte, state.HistoryBound/megabyte),
		milliseconds(results[1].elapsed), times(results[1].elapsed, results[0].elapsed), memory, milliseconds(results[2].elapsed))
	return err
}

// fillHistory records runs of 1,000 jobs over four weeks, of which one in ten had a failure.
func fillHistory(where string, runs int) (kept int, size int64, err error) {
	location, err := location.Parse(where)
	if err != nil {
		return 0, 0, err
	}
	store, ctx, random := state.Open(location, nil), context.Background(), rand.New(rand.NewPCG(1, 2))
	defer store.Close()
	past, now := store.History(), time.Now()
	for i := 0; i < runs && err == nil; i++ {
		job := random.IntN(1000)
		run := history.Run{
			At: now.Add(-28 * history.Day / time.Duration(runs) * time.Duration(runs-i)), Result: history.Clean, Key: policy.Key(state.Fingerprint(fmt.Sprint(job))),
			Tool: policy.Tool(fmt.Sprint("tool", job%20)), Target: policy.TargetName(fmt.Sprintf("host%d.example.com", job%50)),
		}
		if random.IntN(10) == 0 {
			run.Result, run.Outcome, run.Hashed, run.Dir = history.Recovered, "success", true, "/srv/builds/project"
			run.Attempts, run.Lost, run.Codes = 3, 3*time.Second, []classify.Code{"HTTP.503", "NET.RESET"}
		}
		err = past.Record(ctx, run)
	}
	if err == nil {
		err = past.Each(ctx, history.Retention, func(history.Run) { kept++ })
	}
	if err == nil {
		size, err = past.Size(ctx)
	}
	return kept, size, err
}
