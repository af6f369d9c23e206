package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"retryx/internal/command"
)

// Pinned returns the command line to queue: one that does later what argv would
// do in dir now, whatever is checked out by then.
func Pinned(ctx context.Context, argv []string, dir string) ([]string, error) {
	pinned, err := Identify(argv, dir).pinned(ctx, dir)
	if err == nil && Identify(pinned, dir).hasOpenLease() {
		err = errors.New("cannot tell what --force-with-lease expects; write it as --force-with-lease=REF:COMMIT")
	}
	return pinned, err
}

func (c Call) pinned(ctx context.Context, dir string) ([]string, error) {
	if c.Script == "" {
		args, _, err := c.pin(ctx)
		if args == nil {
			return c.Argv, err
		}
		return c.WithArgs(args), nil
	}
	at := slices.IndexFunc(c.Argv, func(word string) bool { return strings.HasSuffix(word, string(c.Script)) })
	if at < 0 {
		return c.Argv, nil
	}
	// Without its script, the command line leads to the shell and its folder.
	shell := Identify(c.Argv[:at], dir)
	var err error
	script := c.Script.Rewrite(func(simple command.Simple) (words []string, goOn bool) {
		inner := Call{Argv: simple.Words, InScript: true, tools: c.tools,
			Env: slices.Concat(shell.Env, simple.Env), Dir: command.AfterCd(shell.Dir, simple.Dir)}.entering(simple.Words)
		var args []string
		var switches bool
		if args, switches, err = inner.pin(ctx); args != nil {
			words = inner.WithArgs(args)
		}
		return words, err == nil && !switches
	})
	argv := slices.Clone(c.Argv)
	argv[at] = strings.TrimSuffix(argv[at], string(c.Script)) + string(script)
	return argv, err
}

// pin returns the arguments that will push later what the call would push now, or nil if its
// own will. switches means that the call changes what the rest of its script would push.
func (c Call) pin(ctx context.Context) (args []string, switches bool, err error) {
	if !c.isGit() {
		return nil, false, nil
	}
	call := parseGit(c)
	if call.subcommand != "push" || call.hasUnexpanded(slices.Concat(c.Args, c.Env)...) || call.push().IsPinned() ||
		!call.repo().IsRepository(ctx) {
		return nil, command.Words("checkout switch").Has(call.subcommand), nil
	}
	pinned, err := call.repo().Pin(ctx, call.push())
	if err != nil {
		return nil, false, fmt.Errorf("cannot tell what the push would send: %w", err)
	}
	if pinned.Leases, err = call.repo().FixLeases(ctx, pinned); err != nil {
		return nil, false, fmt.Errorf("cannot tell what --force-with-lease expects: %w", err)
	}
	return call.argsFor(pinned), false, nil
}

// hasOpenLease reports whether the call makes a push that a fetch would free to overwrite another's commits.
func (c Call) hasOpenLease() bool {
	if c.Script != "" && !c.InScript {
		return slices.ContainsFunc(slices.Concat(c.Script.Commands()), func(words []string) bool { return c.inScript(words).hasOpenLease() })
	}
	return c.isGit() && parseGit(c).subcommand == "push" && parseGit(c).push().HasOpenLease()
}
