package tool

import (
	"cmp"
	"context"
	"strings"
	"time"

	"retryx/internal/command"
	"retryx/internal/policy"
)

// lookupLimit keeps a hung file system from holding up the retry.
const lookupLimit = 2 * time.Second

// remote returns the name or URL of the remote that the call talks to, or "" for the default one.
func (c gitCall) remote() (word string, talks bool) {
	switch verb := c.args.Operand(0); {
	case c.args.Has("--help --get-url"):
	case c.subcommand == "push":
		return cmp.Or(verb, c.args.Value("--repo")), true
	case command.Words("clone fetch pull ls-remote").Has(c.subcommand):
		return verb, true
	case c.subcommand == "archive":
		return c.args.Value("--remote"), c.args.Value("--remote") != ""
	case c.subcommand == "remote" && command.Words("update prune").Has(verb),
		c.subcommand == "submodule" && command.Words("add update").Has(verb),
		c.subcommand == "lfs" && command.Words("fetch pull push").Has(verb):
		return c.args.Operand(1), true
	}
	return "", false
}

// gitLookup asks git for the host that the call would talk to. The target is ""
// for a local remote, and when git cannot tell.
func gitLookup(c Call) func(context.Context) policy.TargetName {
	call := parseGit(c)
	remote, talks := call.remote()
	if !talks || call.hasUnexpanded() {
		return nil
	}
	return func(ctx context.Context) policy.TargetName {
		ctx, cancel := context.WithTimeout(ctx, lookupLimit)
		defer cancel()
		return firstTarget(call.urls(ctx, remote), ofGitURL)
	}
}

func (c gitCall) urls(ctx context.Context, remote string) []string {
	repo, verb := c.repo(), c.args.Operand(0)
	pushing := c.subcommand == "push" || c.subcommand == "lfs" && verb == "push"
	switch {
	case c.subcommand == "submodule" && verb == "update":
		return []string{repo.FirstSubmoduleURL(ctx, c.args.Operands[1:])}
	case c.subcommand == "submodule":
		return []string{repo.SubmoduleURL(ctx, remote)}
	case c.subcommand == "lfs":
		if url := repo.LFSURL(ctx, remote, pushing); url != "" {
			return []string{url}
		}
	}
	if pushing {
		return repo.PushURLs(ctx, remote)
	}
	return []string{repo.FetchURL(ctx, remote)}
}

// ofGitURL also sees through the helper's name in helper::address.
func ofGitURL(url string) policy.TargetName {
	if helper, address, found := strings.Cut(url, "::"); found && madeOf(helper, "+.-") {
		return ofURL(address)
	}
	return ofRemotePath(url, "")
}
