package tool

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"retryx/internal/command"
	"retryx/internal/policy"
)

const (
	// gitTransferValueFlags are those of clone, fetch, pull, push and ls-remote.
	gitTransferValueFlags = "-b -c -j -o -s -X --branch --bundle-uri --config --deepen --depth --exec --filter " +
		"--jobs --negotiation-tip --origin --push-option --receive-pack --reference --reference-if-able " +
		"--ref-format --refmap --remote --repo --revision --separate-git-dir --server-option --shallow-exclude " +
		"--shallow-since --sort --strategy --strategy-option --template --upload-pack"

	// lookupLimit keeps a hung file system from holding up the retry.
	lookupLimit = 2 * time.Second
)

// gitRemote is a remote's name or URL, or "" for the default remote.
type gitRemote struct {
	word    string
	pushing bool
}

// remote returns the remote that the call talks to, if it talks to one.
func (c gitCall) remote() (gitRemote, bool) {
	valueFlags := gitTransferValueFlags
	if c.subcommand == "clone" {
		// Here -s is --shared, and -u the path of upload-pack.
		valueFlags = strings.Replace(valueFlags, " -s ", " -u ", 1)
	}
	args := command.Scan(c.args, command.Words(valueFlags))
	verb := args.Operand(0)
	switch {
	case c.subcommand == "push":
		return gitRemote{cmp.Or(args.Operand(0), args.Value("--repo")), true}, true
	case command.Words("clone fetch pull ls-remote").Has(c.subcommand):
		return gitRemote{word: args.Operand(0)}, true
	case c.subcommand == "archive":
		return gitRemote{word: args.Value("--remote")}, args.Value("--remote") != ""
	case c.subcommand == "remote" && command.Words("update prune").Has(verb),
		c.subcommand == "submodule" && verb == "add",
		c.subcommand == "lfs" && command.Words("fetch pull push").Has(verb):
		return gitRemote{args.Operand(1), verb == "push"}, true
	}
	return gitRemote{}, false
}

// gitLookup asks git for the host of the remote that the call would talk to. The
// commands that it runs read only the configuration, so they neither prompt nor
// connect. The target is "" for a local remote, and when git cannot tell.
func gitLookup(c Call) func(context.Context) policy.TargetName {
	call := parseGit(c)
	remote, talks := call.remote()
	if !talks || c.InScript && slices.ContainsFunc(append([]string{c.Dir}, call.globals...), isUnexpanded) {
		return nil
	}
	return func(ctx context.Context) policy.TargetName {
		ctx, cancel := context.WithTimeout(ctx, lookupLimit)
		defer cancel()
		program := gitProgram{c, call.globals}
		if remote.pushing {
			return ofGitURL(program.pushURL(ctx, remote.word))
		}
		return ofGitURL(program.fetchURL(ctx, remote.word))
	}
}

func isUnexpanded(word string) bool { return strings.ContainsAny(word, "$`") }

// ofGitURL also sees through the helper's name in helper::address.
func ofGitURL(url string) policy.TargetName {
	if helper, address, found := strings.Cut(url, "::"); found && madeOf(helper, "+.-") {
		return ofURL(address)
	}
	return ofRemotePath(url, "")
}

// gitProgram runs git the way the user's command does.
type gitProgram struct {
	call    Call
	globals []string
}

// ask returns what git prints, or "" if it fails.
func (g gitProgram) ask(ctx context.Context, args ...string) string {
	cmd := exec.CommandContext(ctx, g.call.Path, slices.Concat(g.globals, args)...)
	cmd.Dir, cmd.WaitDelay = g.call.Dir, lookupLimit
	cmd.Env = append(cmd.Environ(), g.call.Env...)
	output, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}

func (g gitProgram) fetchURL(ctx context.Context, remote string) string {
	if remote == "" {
		return g.ask(ctx, "ls-remote", "--get-url")
	}
	return g.ask(ctx, "ls-remote", "--get-url", "--", remote)
}

// pushURL has no ls-remote --get-url to ask. But `remote -v` applies pushurl and
// both rewrites, so a URL is given a name for the length of that one call.
func (g gitProgram) pushURL(ctx context.Context, remote string) string {
	const lookupName = "retryx-lookup"
	if remote == "" {
		remote = g.configuredPushRemote(ctx)
	}
	if remote == "" {
		// With nothing configured, git takes the only remote, or else origin.
		urls := pushURLs(g.ask(ctx, "remote", "-v"))
		for _, only := range urls {
			if len(urls) == 1 {
				return only
			}
		}
		return urls["origin"]
	}
	urls := pushURLs(g.ask(ctx, "-c", "remote."+lookupName+".url="+remote, "remote", "-v"))
	return cmp.Or(urls[remote], urls[lookupName])
}

// configuredPushRemote follows the order that git-config(1) gives.
func (g gitProgram) configuredPushRemote(ctx context.Context) string {
	settings := map[string]string{}
	for line := range strings.Lines(g.ask(ctx, "config", "--get-regexp", `remote$|^remote\.pushdefault$`)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		settings[key] = value
	}
	branch := "branch." + strings.TrimPrefix(g.ask(ctx, "symbolic-ref", "-q", "HEAD"), "refs/heads/")
	return cmp.Or(settings[branch+".pushremote"], settings["remote.pushdefault"], settings[branch+".remote"])
}

// pushURLs reads each remote's first push URL from the output of `git remote -v`.
func pushURLs(listing string) map[string]string {
	urls := map[string]string{}
	for line := range strings.Lines(listing) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if url, pushes := strings.CutSuffix(rest, " (push)"); pushes && urls[name] == "" {
			urls[name] = url
		}
	}
	return urls
}
