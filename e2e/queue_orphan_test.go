//go:build linux

package e2e

import "testing"

// On a terminal the command shares the drainer's process group, so its children survive a SIGKILL.
func TestAnItemStaysClaimedWhileItsProcessesOutliveTheDrainer(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("job", "#!/bin/sh\ntrap '' HUP; echo start >> log; until [ -e go ]; do sleep 0.01; done; echo end >> log\n")
	t.Cleanup(func() { s.write("go", "") })
	s.enqueue("--", "sh", "-c", "./job; true")
	drainer := s.command(binary, "queue", "drain")
	s.openConsole().control(drainer)
	drainer.SysProcAttr.Setsid = true
	if err := drainer.Start(); err != nil {
		t.Fatal(err)
	}
	s.awaitText("log", "start")
	_, _ = drainer.Process.Kill(), drainer.Wait()
	s.expect(s.retryx("queue", "drain"), 75)
	s.write("go", "")
	if s.expect(s.retryx("queue", "drain", "--wait"), 0); s.read("log") != "start\nend\nstart\nend\n" {
		t.Errorf("the log is %q", s.read("log"))
	}
}
