package tool

import (
	"context"
	"slices"
	"strings"

	"retryx/internal/command"
	"retryx/internal/tool/gitrepo"
)

// gitPushFlags are the long flags that take a value or bear on what is sent.
const gitPushFlags command.Words = "--all --branches --delete --dry-run --exec --force --force-if-includes --force-with-lease " +
	"--mirror --no-force --no-force-with-lease --prune --push-option --receive-pack --recurse-submodules --repo --tags"

// withFullFlags spells out those of flags that are abbreviated, as git allows. Unlike spelledOut
// it never guesses, since a queued push is run with the result.
func withFullFlags(args []string, flags command.Words) []string {
	full := slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		matches := slices.DeleteFunc(strings.Fields(string(flags)), func(flag string) bool { return !strings.HasPrefix(flag, name) })
		if len(matches) == 1 {
			full[i] = matches[0] + arg[len(name):]
		}
	}
	return full
}

func (c gitCall) push() gitrepo.Push {
	remote, _ := c.remote()
	return gitrepo.Push{
		Remote: remote, Refspecs: c.args.Operands[min(1, len(c.args.Operands)):],
		All: isOn(c.args, "--all --branches"), Tags: isOn(c.args, "--tags"),
		Mirror: isOn(c.args, "--mirror"), Prune: isOn(c.args, "--prune"), Delete: isOn(c.args, "-d --delete"),
		Force: isOn(c.args, "-f --force") || len(c.leases()) > 0, DryRun: isOn(c.args, "-n --dry-run"),
		Leases: c.leases(), IfIncludes: isOn(c.args, "--force-if-includes"), NoIfIncludes: c.args.Has("--no-force-if-includes"),
	}
}

func (c gitCall) leases() (leases []string) {
	for _, option := range c.args.Options {
		switch option.Flag {
		case "--force-with-lease":
			leases = append(leases, option.Value)
		case "--no-force-with-lease":
			leases = nil
		}
	}
	return leases
}

// argsFor returns the call's arguments, with the pinned push's remote and refspecs.
func (c gitCall) argsFor(pinned gitrepo.Push) []string {
	args := append(slices.Clone(c.globals), "push")
	for _, option := range c.args.Options {
		switch {
		case command.Words("--all --branches --tags --repo --force-with-lease").Has(option.Flag):
		case gitValueFlags("push").Has(option.Flag):
			args = append(args, option.Flag, option.Value)
		case option.Value != "":
			args = append(args, option.Flag+"="+option.Value)
		default:
			args = append(args, option.Flag)
		}
	}
	for _, lease := range pinned.Leases {
		args = append(args, "--force-with-lease="+lease)
	}
	if pinned.SetUpstream {
		args = append(args, "--set-upstream")
	}
	if c.args.Ended {
		args = append(args, "--")
	}
	return slices.Concat(args, []string{pinned.Remote}, pinned.Refspecs)
}

func (c gitCall) readPush(end End) Reading {
	found := end.Classified()
	return Reading{
		Finding: found, LostRace: IsLostRace(found),
		AlreadyDone: end.InDoubt && end.ExitCode == 1 && c.findsAllDeleted(string(end.Stderr)),
	}
}

// findsAllDeleted reports whether the push only deletes refs, and git says of each that the remote does not have it.
func (c gitCall) findsAllDeleted(stderr string) bool {
	push := c.push()
	if len(push.Refspecs) == 0 || push.Tags || c.args.Has("-n --dry-run") {
		return false
	}
	for _, spec := range push.Refspecs {
		ref, deletes := strings.CutPrefix(strings.TrimPrefix(spec, "+"), ":")
		if !deletes && !push.Delete || !strings.Contains(stderr, "unable to delete '"+ref+"': remote ref does not exist") {
			return false
		}
	}
	// With several push URLs, the lines may be of only one.
	return len(c.repo().PushURLs(context.Background(), push.Remote)) == 1
}
