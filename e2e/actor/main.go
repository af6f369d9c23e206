// Command actor does for the tests on Windows what a shell and its tools do for the others.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() { os.Exit(act(os.Args[1], os.Args[2:])) }

func act(verb string, args []string) (exitCode int) {
	switch verb {
	case "args":
		fmt.Fprintf(os.Stdout, "%q\n", args)
	case "exit":
		code, _ := strconv.ParseInt(args[0], 0, 64)
		return int(code)
	case "cat":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "flaky":
		return max(act(args[0], args[1:]), failTwice())
	case "curl":
		return curl(args)
	case "hang":
		_ = os.WriteFile("pid", []byte(strconv.Itoa(os.Getpid())), 0o600)
		fmt.Fprintln(os.Stderr, "hanging")
		time.Sleep(time.Hour)
	case "call":
		return finish(prepare(args))
	case "capture":
		return capture(prepare(args))
	case "runner":
		step := prepare(args)
		step.Env = append(os.Environ(), "CI=true", "GITHUB_RUN_ID=1")
		return capture(step)
	case "loop":
		return loop(args)
	default:
		panic("unknown verb " + verb)
	}
	return 0
}

// calls counts this call among those made in the working folder.
func calls() int {
	marks, _ := os.ReadFile("calls")
	_ = os.WriteFile("calls", append(marks, '.'), 0o600)
	return len(marks) + 1
}

// failTwice lets every third call succeed.
func failTwice() int {
	if calls()%3 == 0 {
		return 0
	}
	fmt.Fprintln(os.Stderr, "connect: Connection refused")
	return 1
}

// curl exits 0 on a 503, as the real one does without -f. Only its header file tells.
func curl(args []string) int {
	head, body := "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\n\r\n", "busy"
	if calls() > 1 {
		head, body = "HTTP/1.1 200 OK\r\n\r\n", "fine"
	}
	if flag := slices.Index(args, "-D"); flag >= 0 {
		_ = os.WriteFile(args[flag+1], []byte(head), 0o600)
	}
	fmt.Fprint(os.Stdout, body)
	return 0
}

func prepare(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

func finish(cmd *exec.Cmd) int {
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		panic(err)
	}
	return cmd.ProcessState.ExitCode()
}

// capture gives each output a pipe of its own.
func capture(cmd *exec.Cmd) int {
	cmd.Stdout, cmd.Stderr = io.MultiWriter(os.Stdout), io.MultiWriter(os.Stderr)
	return finish(cmd)
}

// loop is "while read": it takes a byte at a time, and runs argv for each line.
func loop(argv []string) int {
	var line strings.Builder
	for next := []byte{0}; ; {
		if _, err := os.Stdin.Read(next); err != nil {
			return 0
		}
		if line.Write(next); bytes.Equal(next, []byte("\n")) {
			fmt.Fprint(os.Stdout, line.String())
			line.Reset()
			if code := finish(prepare(argv)); code != 0 {
				return code
			}
		}
	}
}
