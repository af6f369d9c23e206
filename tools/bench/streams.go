package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const megabyte = 1 << 20

// gnuTime reports one process's peak memory. What Go reports of a child starts
// from this program's own.
const gnuTime = "/usr/bin/time"

// streamCase is a pair of shell pipelines that move the file "data" and print
// how many bytes arrived. $WATCH stands before the program that is measured.
type streamCase struct {
	name, ours, peerName, theirs string
}

func streamCases() []streamCase {
	const retryx, retry = "$WATCH retryx run --spool-limit 4GiB --", "$WATCH retry --times=1 --"
	held := func(wrapper string) string { return wrapper + " cat data | wc -c" }
	piped := func(wrapper string) string { return "cat data | " + wrapper + " wc -c" }
	return []streamCase{
		{"Held stdout", held(retryx), "retry", held(retry)},
		{"Replayable stdin", piped(retryx), "retry", piped(retry)},
		{"Watched stderr", retryx + " sh -c 'exec cat data >&2' 2>&1 >/dev/null | wc -c", "cat", "cat data | $WATCH cat | wc -c"},
	}
}

func benchStreams(w *workspace) error {
	for _, program := range []string{"retry", gnuTime} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("install Debian's retry and time packages: %w", err)
		}
	}
	printHeader("Stream", "Size", "retryx", "Peer", "Ratio", "retryx memory", "Peer memory")
	for _, load := range []struct{ megabytes, rounds int }{{1, 101}, {256, 15}, {2560, 3}} {
		size := int64(load.megabytes) * megabyte
		if err := writeRandom(filepath.Join(w.dir, "data"), size); err != nil {
			return err
		}
		for _, c := range streamCases() {
			if err := w.compareStreams(c, size, load.rounds); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *workspace) compareStreams(c streamCase, size int64, rounds int) error {
	ourMemory, ourErr := w.peakMemory(c.ours, size)
	theirMemory, theirErr := w.peakMemory(c.theirs, size)
	if err := errors.Join(ourErr, theirErr); err != nil {
		return err
	}
	results, err := race(rounds, warmed(w.pipeline("WATCH=; "+c.ours, size)), warmed(w.pipeline("WATCH=; "+c.theirs, size)))
	if err != nil {
		return err
	}
	ours, theirs := results[0].elapsed.Seconds(), results[1].elapsed.Seconds()
	speed := func(seconds float64) string { return fmt.Sprintf("%.0f MB/s", float64(size)/megabyte/seconds) }
	printRow(c.name, fmt.Sprintf("%d MB", size/megabyte), speed(ours), c.peerName+" "+speed(theirs),
		fmt.Sprintf("%.2f×", theirs/ours), ourMemory, theirMemory)
	return nil
}

// warmed times the second of two runs. A virtual machine hands idle memory back to
// its host, and whoever touches it next pays up to three times as much for it.
func warmed(run contender) contender {
	return func() (sample, error) {
		if first, err := run(); err != nil {
			return first, err
		}
		return run()
	}
}

func (w *workspace) peakMemory(script string, size int64) (string, error) {
	if _, err := w.pipeline("WATCH='"+gnuTime+" -f %M -o peak'; "+script, size)(); err != nil {
		return "", err
	}
	printed, err := os.ReadFile(filepath.Join(w.dir, "peak"))
	if err != nil {
		return "", err
	}
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
	return fmt.Sprintf("%.1f MB", kilobytes/1024), err
}

// pipeline times a script, which must print size.
func (w *workspace) pipeline(script string, size int64) contender {
	return func() (sample, error) {
		var printed strings.Builder
		cmd := w.command("sh", "-c", script)
		cmd.Stdout, cmd.Stderr = &printed, os.Stderr
		result, err := timed(cmd)
		if err == nil && strings.TrimSpace(printed.String()) != strconv.FormatInt(size, 10) {
			err = fmt.Errorf("%s: moved %q bytes of %d", script, printed.String(), size)
		}
		return result, err
	}
}

func writeRandom(path string, size int64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.CopyN(file, rand.Reader, size); err != nil {
		return err
	}
	// Writing it out later would slow whichever run it fell on.
	return file.Sync()
}
