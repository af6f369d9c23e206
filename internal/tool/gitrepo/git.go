// Package gitrepo reads and changes git repositories by running git.
package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Git says how to call git. Its zero value is the git on PATH, in the working directory.
type Git struct {
	Path string
	// Globals go before the subcommand: -C, -c, --git-dir and the like.
	Globals []string
	// Env is the whole environment, or nil for this process's.
	Env []string
	Dir string
}

func (g Git) with(globals ...string) Git {
	g.Globals = slices.Concat(g.Globals, globals)
	return g
}

func (g Git) environ() []string {
	if g.Env == nil {
		return os.Environ()
	}
	return g.Env
}

func (g Git) withEnv(assignments ...string) Git {
	g.Env = slices.Concat(g.environ(), assignments)
	return g
}

// withoutHooks is for bookkeeping, which the user's hooks must neither see nor veto.
func (g Git) withoutHooks() Git { return g.with("-c", "core.hooksPath="+os.DevNull) }

// in returns a git that finds the repository of dir, whichever one g was pointed at.
func (g Git) in(dir string) Git {
	env := slices.DeleteFunc(slices.Clone(g.environ()), func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	other := Git{Path: g.Path, Env: env, Dir: dir}
	for i, word := range g.Globals {
		if word == "-c" || word == "--config-env" {
			other = other.with(g.Globals[i:min(i+2, len(g.Globals))]...)
		}
	}
	return other
}

// stream runs a subcommand. Its error holds what git said.
func (g Git) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	cmd := exec.CommandContext(ctx, cmp.Or(g.Path, "git"), slices.Concat(g.Globals, args)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.Dir, g.Env, stdin, stdout, &stderr
	// Unlike a kill, an interrupt lets git remove its locks.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 2*time.Second
	if err := cmd.Run(); err != nil {
		return &gitError{args[0], strings.TrimSpace(stderr.String()), err}
	}
	return nil
}

// feed returns what a subcommand prints for the given input, without the last newline.
func (g Git) feed(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout strings.Builder
	err := g.stream(ctx, stdin, &stdout, args...)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

func (g Git) output(ctx context.Context, args ...string) (string, error) {
	return g.feed(ctx, nil, args...)
}

func (g Git) run(ctx context.Context, args ...string) error {
	return g.stream(ctx, nil, nil, args...)
}

// lines returns the lines that a subcommand prints.
func (g Git) lines(ctx context.Context, args ...string) ([]string, error) {
	text, err := g.output(ctx, args...)
	return split(text, "\n"), err
}

// records is lines for a subcommand that is given -z.
func (g Git) records(ctx context.Context, args ...string) ([]string, error) {
	text, err := g.output(ctx, args...)
	return split(text, "\x00"), err
}

// lookup is for subcommands that exit 1 when they find nothing.
func (g Git) lookup(ctx context.Context, args ...string) (string, error) {
	text, err := g.output(ctx, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return text, err
}

type gitError struct {
	subcommand, stderr string
	cause              error
}

func (e *gitError) Error() string {
	return fmt.Sprintf("git %s: %s", e.subcommand, cmp.Or(e.stderr, e.cause.Error()))
}

func (e *gitError) Unwrap() error { return e.cause }

// split cuts text at each separator, and drops empty pieces.
func split(text, separator string) []string {
	return slices.DeleteFunc(strings.Split(text, separator), func(piece string) bool { return piece == "" })
}
