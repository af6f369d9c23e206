package e2e

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
)

func (s *sandbox) mkdir(name string) {
	if err := os.Mkdir(s.path(name), 0o700); err != nil {
		s.t.Fatal(err)
	}
}

func awkwardArguments() []string {
	return []string{
		"a@^4.1", "x?a=1&ver", "!OS!", "", "a b", `C:\a b\`, "a|b>c<d", "(a)", "é,;=",
		`say "hi there"`, `{"a":"b & c","d":"e|f"}`, `"&ver&"`, `\"a\\"`, `""`,
	}
}

func TestWindowsBatchFilesGetArgumentsAsText(t *testing.T) {
	s := onWindows(t)
	s.mkdir("R&D (x86)")
	for name, file := range map[string]string{"a": "a.cmd", "b.BAT": "b.bat", "R&D (x86)/c": "R&D (x86)/c.cmd"} {
		s.write(file, "@actor args %*\r\n")
		s.expectOutput(s.retryx(append([]string{"run", "--", name}, awkwardArguments()...)...), fmt.Sprintf("%q\n", awkwardArguments()))
	}
	s.expectOutput(s.retryx("run", "-c", `true && a 'x?a=1&ver'`), `["x?a=1&ver"]`+"\n")
	// Unlike Windows, Wine expands a % again in what %* gives, so only a builtin shows how one arrives.
	s.expectOutput(s.retryx("run", "--", "echo", "%OS%", "100%", "%%", "a%20b%"), `"%OS%" "100%" "%%" "a%20b%"`+"\r\n")
	for arg, cause := range map[string]string{"a\nver": "line break", `a"&ver`: "unpaired quote", strings.Repeat("a", 9000): "longer"} {
		s.expect(s.retryx("run", "--", "a", arg), 126, cause)
	}
	s.write("fails.cmd", "@exit /b 7\r\n")
	s.expect(s.retryx("run", "-n", "0", "--", "fails"), 7)
}

func TestWindowsStringsRunWithoutBash(t *testing.T) {
	s := onWindows(t)
	// WSL's bash would run the string in another system.
	s.mkdir("System32")
	s.write("System32/bash.exe", "")
	s.env = append(s.env, "PATH="+s.path("System32")+";"+os.Getenv("PATH"))
	s.mkdir("tools")
	s.write("tools/say.cmd", "@actor args %*\r\n")
	for text, want := range map[string]string{
		`actor args a && actor args 'b c' "$RETRYX_ATTEMPT"`: `["a"]` + "\n" + `["b c" "1"]` + "\n",
		`echo piped | actor cat; actor args >NUL >/dev/null`: "piped\n",
		`.\tools\say.cmd dir\file a\ b`:                      `["dir\\file" "a b"]` + "\n",
		`mkdir made && cd tools && say && test -d ../made`:   "[]\n",
		`export A=1; unset RETRYX_DELAY; cmd /c set A`:       "A=1\r\n",
	} {
		if got := s.retryx("run", "-n", "0", "-c", text); got.exit != 0 || !strings.HasPrefix(got.stdout, want) {
			t.Errorf("%s: got %+v, want %q", text, got, want)
		}
	}
	for text, exit := range map[string]int{
		"actor exit 3 | actor cat": 3, "actor exit 4; true": 4, "actor exit 5\ntrue": 5, "actor exit 256 && true": 256,
		"true && absent": 127, "mkdir -p a": 127, "if then": 2,
	} {
		s.expect(s.retryx("run", "-n", "0", "-c", text), exit)
	}
}

func TestWindowsOwnShellShowsWhoReadsAPipe(t *testing.T) {
	s := onWindows(t)
	for text, want := range map[string]string{
		`printf '1\n2\n' | while read -r line; do echo $line; retryx run -- actor args; done`:   "1\n[]\n2\n[]\n",
		`echo unread | A=1 retryx run -- actor args; echo data | retryx run -- actor flaky cat`: "[]\ndata\n",
	} {
		s.expectOutput(s.retryx("run", "-n", "0", "-c", text), want)
	}
}

func TestWindowsPostInAStringIsNotRepeated(t *testing.T) {
	s := onWindows(t)
	s.write("curl.cmd", "@echo sent>>posts\r\n@exit /b 52\r\n")
	s.expect(s.retryx("run", "-c", "echo a; curl -d x http://127.0.0.1/; echo b"), 52, "--assume-idempotent")
	if got := s.read("posts"); got != "sent\r\n" {
		t.Errorf("curl wrote %q", got)
	}
}

func TestWindowsHooksRunWithoutBash(t *testing.T) {
	s := onWindows(t)
	s.expect(s.retryx("run", "-n", "1", "--on-retry", `echo "retry $RETRYX_LAST_EXIT" >>log`, "--on-failure", "echo failed >>log", "--", "actor", "exit", "9"), 9)
	if got := s.read("log"); got != "retry 9\nfailed\n" {
		t.Errorf("the hooks wrote %q", got)
	}
}

func TestWindowsCrashCodesAreHexadecimal(t *testing.T) {
	s := onWindows(t)
	s.expect(s.retryx("run", "-n", "0", "--", "actor", "exit", "0xC0000005"), 0xC0000005, "PROCESS.CRASHED", "0xC0000005")
	s.expect(s.retryx("run", "-n", "0", "-c", "true && actor exit 0xC0000005"), 0xC0000005, "0xC0000005")
}

func TestWindowsPowerShellScriptGetsAHint(t *testing.T) {
	s := onWindows(t)
	s.write("deploy.ps1", "exit 0")
	for _, name := range []string{`.\deploy.ps1`, "deploy"} {
		s.expect(s.retryx("run", "--", name), 126, "powershell -File")
	}
}

func TestWindowsStepsAreRetriedInPlace(t *testing.T) {
	s := onWindows(t)
	s.mkdir("node")
	s.write("node/npm.cmd", "@actor flaky args %*\r\n")
	s.env = append(s.env, "Path="+s.path("node")+";"+os.Getenv("PATH"))
	const installed = `["install" "a@^4.1"]` + "\n"
	s.expectOutput(s.retryx("run", "-n", "2", "-c", `echo once >>log; npm install "a@^4.1"`), installed)
	if got := s.read("log"); got != "once\n" {
		t.Errorf("the line before the step wrote %q", got)
	}
	s.write("job.cmd", "@npm install \"a@^4.1\"\r\n")
	for _, call := range [][]string{{"npm"}, {"npm.cmd"}, {"actor", "call", "NPM.EXE"}} {
		s.expectOutput(s.retryx(slices.Concat([]string{"wrap", "--"}, call, []string{"install", "a@^4.1"})...), installed)
	}
	s.expectOutput(s.retryx("wrap", "--", "job"), installed)

	s.env = append(s.env, "Path="+strings.TrimSpace(s.retryx("shims").stdout)+";"+s.path("node")+";"+os.Getenv("PATH"))
	s.expectOutput(s.finish(s.words("cmd /c job")), installed)
	// Any other call runs once.
	if got := s.finish(s.words("cmd /c npm test")); got.exit != 1 || got.stdout != `["test"]`+"\n" || strings.Contains(got.stderr, "retryx") {
		t.Errorf("npm test: %+v", got)
	}
}

func TestWindowsCurlIsJudgedByItsHeaderFile(t *testing.T) {
	s := onWindows(t)
	s.write("curl.cmd", "@actor curl %*\r\n")
	s.expectOutput(s.retryx("run", "--", "curl", "-sS", "http://127.0.0.1/?a=1&b=2"), "fine")
	s.write("calls", "")
	s.expect(s.retryx("run", "--max-retry-after", "1ms", "--", "curl", "-sS", "http://127.0.0.1/"), 65, "HTTP.503", "--max-retry-after")
}

func TestWindowsWait(t *testing.T) {
	s := onWindows(t)
	s.expectOutput(s.retryx("wait", "--", "actor", "flaky", "args"), "[]\n")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s.expect(s.retryx("wait", "tcp://"+listener.Addr().String()), 0)
	listener.Close()
	s.expect(s.retryx("wait", "--deadline", "1s", "tcp://"+listener.Addr().String()), 124)
}
