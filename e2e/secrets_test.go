//go:build unix

package e2e

import (
	"math/rand/v2"
	"strings"
	"testing"

	"retryx/internal/capture"
	"retryx/internal/testkit"
)

// expectNoLeak runs a failing command that knows leak's secret, and searches all that retryx wrote.
func (s *sandbox) expectNoLeak(leak testkit.Leak, args ...string) {
	s.t.Helper()
	for _, name := range []string{"events", "summary"} {
		s.write(name, "")
	}
	cmd := s.command(binary, append([]string{"run", "-v", "-n", "1", "-d", "0", "--report", "report", "--events", "events"}, args...)...)
	cmd.Env = append(cmd.Env, "DB_PASSWORD="+leak.Secret, "MOCK_TEXT="+leak.Line, "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=summary")
	var messages strings.Builder
	for line := range strings.Lines(s.finish(cmd).stderr) {
		if strings.HasPrefix(line, "retryx:") || strings.HasPrefix(line, "::") {
			messages.WriteString(line)
		}
	}
	for name, text := range map[string]string{"messages": messages.String(), "report": s.read("report"), "events": s.read("events"), "summary": s.read("summary")} {
		if part := leak.PartIn(text); part != "" || text == "" {
			s.t.Fatalf("%q of %q, printed as %q, is in the %s:\n%s", part, leak.Secret, leak.Line, name, text)
		}
	}
}

func TestNoPartOfAKnownSecretIsWritten(t *testing.T) {
	t.Parallel()
	s, random := newSandbox(t), rand.New(rand.NewPCG(11, 1))
	for i := range 90 {
		leak := testkit.NewLeak(random)
		if i%2 == 1 {
			// With no cause to find, the last line is the evidence.
			leak.Line = strings.Replace(leak.Line, "error: HTTP 503", "oops", 1)
		}
		s.write("output", leak.Line+"\n")
		script := []string{"cat output >&2; exit 1", "cat output; exit 1", "cat output >&2; echo data; exit 1"}[i%3]
		s.expectNoLeak(leak, "--", "sh", "-c", script)
	}
}

func TestASecretThatTheCaptureCutsIsNotWritten(t *testing.T) {
	t.Parallel()
	const cause = "error: HTTP 503 "
	s, leak := newSandbox(t), testkit.Leak{Secret: "GHJKLMNP QRSTVWXY ZghjkmpQ"}
	s.write("config.json", `{"rules": [{"match": "HTTP 503", "class": "network"}]}`)
	filler := func(size int) string { return strings.Repeat("\n", size) }
	// Of a short line, nothing after the cut would be kept.
	long := strings.Repeat("and so on ", 200)
	for kept := 6; kept < len(leak.Secret); kept += 3 {
		for _, output := range []string{
			filler(capture.HeadSize-len(cause)-kept) + cause + leak.Secret + filler(2*capture.TailSize),
			filler(2*capture.HeadSize) + leak.Secret + " " + cause + long + filler(capture.TailSize-len(cause+long)-1-kept),
		} {
			s.write("output", output)
			if s.expectNoLeak(leak, "--config", "config.json", "--", "sh", "-c", "cat output >&2; exit 1"); !strings.Contains(s.read("report"), "HTTP 503") {
				t.Fatalf("the cut line is not the evidence: %s", s.read("report"))
			}
		}
	}
}

func TestNoPartOfAKnownSecretInAnAgentsErrorIsWritten(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(11, 2))
	for _, fault := range []string{"text", "text-json"} {
		for _, format := range []string{"text", "json", "quiet"} {
			b := newAgentBox(t, fault)
			b.expectNoLeak(testkit.NewLeak(random), b.line("-n 0 --prompt-retries 0", "--format "+format+" exec hello")...)
		}
	}
}

func TestGitHubIsToldNoArgument(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.env = append(s.env, "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=summary", "RETRYX_MAX_RETRIES=0", "RETRYX_QUIET=1")
	s.write("deploy", "#!/bin/sh\nexit 1\n")
	for name, args := range map[string][]string{
		"deploy":  {"--", "./deploy", "Zq83726", "bob/Zq83726@db"},
		"nightly": {"--key", "nightly", "--", "./deploy", "Zq83726"},
		"false":   {"-c", "false -Dlogin=Zq83726"},
	} {
		s.write("summary", "")
		got := s.retryx(append([]string{"run"}, args...)...).stderr + s.read("summary")
		if strings.Contains(got, "83726") || !strings.Contains(got, "::"+name+": ") || !strings.Contains(got, "| `"+name+"` |") {
			t.Errorf("%v gives:\n%s", args, got)
		}
	}
}
