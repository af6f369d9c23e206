package main

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const startupRounds = 1001

// benchStartup times a command that prints a line, under each wrapper.
func benchStartup(w *workspace) error {
	bare, err := w.build("./tools/bench/bare", "bare")
	if err != nil {
		return err
	}
	full := filepath.Join(w.dir, "full.json")
	if err := fillState(full, 1000); err != nil {
		return err
	}
	lines := []struct {
		name string
		argv []string
	}{
		{"a minimal Go `os/exec` wrapper", []string{bare, "echo", "hi"}},
		{"`retryx run`, no state file", []string{w.retryx, "run", "--", "echo", "hi"}},
		{"`retryx run`, state file full", []string{w.retryx, "run", "--state", full, "--", "echo", "hi"}},
		{"Debian's `retry` (C)", []string{"retry", "--", "echo", "hi"}},
	}
	printHeader("Running `echo hi` under", "Streams on /dev/null", "Ratio", "Streams on pipes", "Ratio")
	var contenders []contender
	for _, line := range lines {
		contenders = append(contenders, w.timing(line.argv...), func() (sample, error) {
			return timed(piped(w.command(line.argv[0], line.argv[1:]...)))
		})
	}
	results, err := race(startupRounds, contenders...)
	for i := 0; i < len(results); i += 2 {
		printRow(lines[i/2].name, milliseconds(results[i].elapsed), times(results[i].elapsed, results[0].elapsed),
			milliseconds(results[i+1].elapsed), times(results[i+1].elapsed, results[1].elapsed))
	}
	return err
}

func (w *workspace) timing(argv ...string) contender {
	return func() (sample, error) { return timed(w.command(argv[0], argv[1:]...)) }
}

// piped gives a command three separate pipes, as a CI runner does.
func piped(cmd *exec.Cmd) *exec.Cmd {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(""), io.Discard, new(strings.Builder)
	return cmd
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func times(d, base time.Duration) string { return fmt.Sprintf("%.2f×", d.Seconds()/base.Seconds()) }
