package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"retryx/internal/testkit"
)

// benchCommands times the failure path and the other commands, on both stores,
// holding 100 keys and history records, and ten times that.
func benchCommands(w *workspace) error {
	redis, err := testkit.NewRedis()
	if err != nil {
		return err
	}
	defer redis.Stop()
	var states []string
	for _, size := range []int{100, 1000, 100, 1000} {
		state := filepath.Join(w.dir, fmt.Sprint("state", size, ".json"))
		if len(states) >= 2 {
			state = fmt.Sprintf("%s?prefix=%d:", redis.URL(), size)
		}
		if states = append(states, state); err == nil {
			err = fillState(state, size)
		}
	}
	if err != nil {
		return err
	}
	printHeader("Command", "File, 100", "File, 1,000", "Redis, 100", "Redis, 1,000")
	for _, line := range []string{
		"run -- true", "run --target host1.example.com -- true", "run -n 0 --verdict-exit -- false",
		"run -c true;", "wrap -- true", "wait -- true", "shims",
		"status", "reset --key absent", "classify --exit-code 7 -- curl", "run --dry-run -- true",
	} {
		if err := w.timeOnEach(states, line); err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) timeOnEach(states []string, line string) error {
	var contenders []contender
	for _, state := range states {
		args := slices.Insert(strings.Fields(line), 1, "--state", state)
		contenders = append(contenders, func() (sample, error) {
			cmd := w.command(w.retryx, args...)
			result, err := timed(cmd)
			if code := cmd.ProcessState.ExitCode(); code == 69 || code == 75 {
				err = nil
			}
			return result, err
		})
	}
	results, err := race(101, contenders...)
	row := []string{"`" + line + "`"}
	for _, result := range results {
		row = append(row, milliseconds(result.elapsed))
	}
	printRow(row...)
	return err
}
