package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"retryx/internal/testkit"
)

const waitRounds = 15

// benchWait measures how long after a service comes up each way of waiting ends.
func benchWait(w *workspace) error {
	lines := []struct{ name, script string }{
		{"`until curl -fs URL; do sleep 1; done`", `until curl -fs "http://$0"; do sleep 1; done`},
		{"`retryx wait -- curl -fs URL`", `exec retryx wait -- curl -fs "http://$0"`},
		{"`retryx wait tcp://HOST:PORT`", `exec retryx wait "tcp://$0"`},
	}
	random := rand.New(rand.NewPCG(1, 2))
	lags := make([]time.Duration, len(lines))
	for range waitRounds {
		after := time.Second + time.Duration(random.Int64N(int64(2*time.Second)))
		for i, line := range lines {
			lag, err := w.lagOf(line.script, after)
			if err != nil {
				return err
			}
			lags[i] += lag / waitRounds
		}
	}
	printHeader("Waiting with", "Mean time from up to noticed", "Sooner")
	for i, line := range lines {
		printRow(line.name, fmt.Sprintf("%d ms", lags[i].Milliseconds()), times(lags[0], lags[i]))
	}
	return nil
}

// lagOf runs a script that waits for the address in $0, which is served after a time.
func (w *workspace) lagOf(script string, after time.Duration) (time.Duration, error) {
	address, err := testkit.FreeAddr()
	if err != nil {
		return 0, err
	}
	waiter := w.command("sh", "-c", script, address.String())
	if err := waiter.Start(); err != nil {
		return 0, err
	}
	time.Sleep(after)
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return 0, errors.Join(err, waiter.Process.Kill())
	}
	defer listener.Close()
	up := time.Now()
	go func() { _ = http.Serve(listener, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})) }()
	err = waiter.Wait()
	return time.Since(up), err
}
