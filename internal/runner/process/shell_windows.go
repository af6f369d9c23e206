package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/windows"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"retryx/internal/command"
)

// The shell's statuses. One has only a byte, so wideStatus stands for any exit code that needs more.
const (
	syntaxStatus    = 2
	cannotRunStatus = 126
	notFoundStatus  = 127
	wideStatus      = 255
)

// shell runs a string as bash -eo pipefail would.
type shell struct {
	// wideCode is the last exit code that became wideStatus.
	wideCode atomic.Int64
	// piped holds the places of the commands that come straight after a |.
	piped map[syntax.Pos]bool
}

// ServeAsShell runs a string and exits, if that is what argv asks for.
func ServeAsShell(argv []string) {
	if len(argv) == 3 && argv[0] == command.OwnShell {
		os.Exit(new(shell).run(argv[2]))
	}
}

func (s *shell) run(text string) (exitCode int) {
	err := s.interpret(text)
	switch status, ok := errors.AsType[interp.ExitStatus](err); {
	case err == nil:
		return 0
	case !ok:
		fmt.Fprintf(os.Stderr, "%s: %v\n", command.OwnShell, err)
		return syntaxStatus
	case status == wideStatus && s.wideCode.Load() != 0:
		return int(s.wideCode.Load())
	default:
		return int(status)
	}
}

func (s *shell) interpret(text string) error {
	script, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return err
	}
	keepPathSeparators(script)
	s.piped = pipedCommands(script)
	runner, err := interp.New(interp.Params("-e", "-o", "pipefail"), interp.StdIO(os.Stdin, os.Stdout, os.Stderr),
		interp.OpenHandler(openRedirect), interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return s.execute }))
	if err != nil {
		return err
	}
	// A job in the background is a goroutine, which would end with this process.
	defer runner.WaitBackground()
	return runner.Run(context.Background(), script)
}

// keepPathSeparators doubles each backslash that has nothing to escape, as in .\build\make.cmd.
func keepPathSeparators(script *syntax.File) {
	escape := regexp.MustCompile(`(\\\\)|(\\)([\pL\pN._-])`)
	syntax.Walk(script, func(node syntax.Node) bool {
		if word, ok := node.(*syntax.Word); ok {
			for _, part := range word.Parts {
				if literal, ok := part.(*syntax.Lit); ok {
					literal.Value = escape.ReplaceAllString(literal.Value, "${1}${2}${2}${3}")
				}
			}
		}
		// A here-document is data.
		redirect, ok := node.(*syntax.Redirect)
		return !ok || redirect.Hdoc == nil
	})
}

func pipedCommands(script *syntax.File) map[syntax.Pos]bool {
	piped := map[syntax.Pos]bool{}
	for node := range syntax.Preorder(script) {
		if both, ok := node.(*syntax.BinaryCmd); ok && (both.Op == syntax.Pipe || both.Op == syntax.PipeAll) {
			if call, ok := both.Y.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				piped[call.Args[0].Pos()] = true
			}
		}
	}
	return piped
}

// openRedirect takes NUL for /dev/null, which the library knows not to truncate.
func openRedirect(ctx context.Context, path string, flag int, mode os.FileMode) (io.ReadWriteCloser, error) {
	if strings.EqualFold(path, os.DevNull) {
		path = "/dev/null"
	}
	return interp.DefaultOpenHandler()(ctx, path, flag, mode)
}

// execute stands in for the library's way, which gives batch files no quoting and takes exit 256 for 0.
func (s *shell) execute(ctx context.Context, argv []string) error {
	caller := interp.HandlerCtx(ctx)
	env := exported(caller.Env)
	// PATH comes before the working folder, or a file there would hide a shim.
	path := findProgram(argv[0], append(env, onlyOnPath+"=1"), caller.Dir)
	cmd, err := newCmd(Command{Argv: argv, Path: path, Dir: caller.Dir}, env)
	if err == nil {
		err = s.runProgram(cmd, caller)
	}
	switch ended, ran := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return nil
	case ran && ended.ExitCode() < wideStatus:
		return interp.ExitStatus(ended.ExitCode())
	case ran:
		s.wideCode.Store(int64(ended.ExitCode()))
		return interp.ExitStatus(wideStatus)
	}
	fmt.Fprintf(caller.Stderr, "%s: %v\n", command.OwnShell, err)
	if refusal, _ := errors.AsType[StartError](err); refusal.NotFound {
		return interp.ExitStatus(notFoundStatus)
	}
	return interp.ExitStatus(cannotRunStatus)
}

// runProgram lets a retryx that it runs see who else reads stdin, as a shell that
// forks would: nobody after a |, and otherwise this process, as in a loop.
func (s *shell) runProgram(cmd *exec.Cmd, caller interp.HandlerContext) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = caller.Stdin, caller.Stdout, caller.Stderr
	stdin, _ := caller.Stdin.(*os.File)
	if stdin == nil || stdin == os.Stdin {
		return cmd.Run()
	}
	if !s.piped[caller.Pos] {
		_ = windows.SetStdHandle(windows.STD_INPUT_HANDLE, windows.Handle(stdin.Fd()))
		defer func() { _ = windows.SetStdHandle(windows.STD_INPUT_HANDLE, windows.Handle(os.Stdin.Fd())) }()
		return cmd.Run()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	stdin.Close()
	return cmd.Wait()
}

// exported lets a later variable replace or unset an earlier one, as Each lists the outer scopes first.
func exported(variables expand.Environ) []string {
	env := []string{}
	for name, variable := range variables.Each {
		if variable.IsSet() && variable.Exported && variable.Kind == expand.String {
			env = change(env, name+"="+variable.String())
		} else if !variable.IsSet() {
			env = change(env, name)
		}
	}
	return env
}
