//go:build linux

package e2e

import (
	"testing"
)

// The fake curl stands for any step that asks a question or takes its time.
const installStep = "mkdir -p bin; cp job bin/curl; PATH=$PWD/bin:$PATH retryx wrap -d 0 -- "

func TestAStepPromptsOnEachAttempt(t *testing.T) {
	const job = "#!/bin/sh\n" + `printf "word $RETRYX_ATTEMPT? " >/dev/tty; read word </dev/tty; echo "got $word"; [ $word = two ] || exit 7`
	atTheTerminal(t, job, installStep+"sh -c 'curl http://127.0.0.1:1/'", func(_ *sandbox, c *console) {
		c.await("word 1? ")
		c.press("one\n")
		c.await("word 2? ")
		c.press("two\n")
		c.await("got two")
		c.awaitStatus(0)
	})
}

func TestCtrlCInAStepEndsItsScript(t *testing.T) {
	const job = "#!/bin/sh\necho >>runs; echo fetching$((1+1)); exec sleep 1000"
	atTheTerminal(t, job, installStep+"bash -c 'curl http://127.0.0.1:1/; echo >>runs'", func(s *sandbox, c *console) {
		c.await("fetching2")
		c.press("\x03")
		c.awaitStatus(130)
		s.expectContent("runs", "\n")
	})
}

func TestWaitShowsAStatusLineOnATerminal(t *testing.T) {
	atTheTerminal(t, "#!/bin/sh\ncat ready", "retryx wait -- ./job", func(s *sandbox, c *console) {
		c.await("retryx: waiting: ")
		s.write("ready", "it is up\n")
		c.await("\r\x1b[Kit is up")
		c.awaitStatus(0)
	})
}
