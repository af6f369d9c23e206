package tool

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/tool/gitrepo"
)

var git = Tool{
	Names:      "git",
	ValueFlags: "-C -c --git-dir --work-tree --namespace --config-env --attr-source",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Strong, Exits: []int{129}},
	}},
	// Git's servers take longer to come back, so its waits may double six times.
	Defaults:   Defaults{TransientOnly: true, Growth: 64, Ceiling: 2 * time.Minute},
	Subcommand: func(c Call) string { return parseGit(c).subcommand },
	Lookup:     gitLookup,
	Effect:     gitEffect,
	IsStep:     gitTalks,
	IsAnswer:   gitAnswers,
	Begin:      beginGit,
	WorkDir:    gitWorkDir,
}

func (c Call) isGit() bool { return c.Name == "git" }

// gitCall is a git command line, cut at its subcommand.
type gitCall struct {
	Call
	globals    []string
	subcommand string
	args       command.Arguments
}

func parseGit(c Call) gitCall {
	rest := command.ScanLeading(c.Args, c.own.ValueFlags).Operands
	if c.Opaque() || len(rest) == 0 || !madeOf(rest[0], "-") {
		return gitCall{Call: c}
	}
	args := rest[1:]
	if rest[0] == "push" {
		args = withFullFlags(args, gitPushFlags)
	}
	return gitCall{c, c.Args[:len(c.Args)-len(rest)], rest[0], command.Scan(args, gitValueFlags(rest[0]))}
}

// gitValueFlags differ by subcommand: -s is --shared for clone, and --strategy for pull.
func gitValueFlags(subcommand string) command.Words {
	const transfer = "-j -o --deepen --depth --exec --filter --jobs --server-option --shallow-exclude --shallow-since --upload-pack "
	switch subcommand {
	case "push":
		return "-o --exec --push-option --receive-pack --recurse-submodules --repo"
	case "clone":
		return transfer + "-b -c -u --branch --bundle-uri --config --origin --ref-format --reference --reference-if-able " +
			"--revision --separate-git-dir --template"
	case "fetch", "pull":
		return transfer + "-s -X --cleanup --negotiation-tip --refmap --strategy --strategy-option"
	case "ls-remote":
		return transfer + "--sort"
	case "submodule":
		return transfer + "-b --branch --name --ref-format --reference"
	case "lfs":
		return "-I -X --exclude --include"
	case "archive":
		return "--remote"
	}
	return ""
}

// repo runs git as the call does.
func (c gitCall) repo() gitrepo.Git {
	return gitrepo.Git{Path: c.Path, Globals: c.globals, Env: append(os.Environ(), c.Env...), Dir: c.Dir}
}

// hasUnexpanded reports whether a shell has yet to expand any of words, or any that say which repository is meant.
func (c gitCall) hasUnexpanded(words ...string) bool {
	return c.InScript && slices.ContainsFunc(slices.Concat(words, c.globals, []string{c.Dir}), func(word string) bool {
		return strings.ContainsAny(word, "$`") || strings.HasPrefix(word, "~")
	})
}

// isPlain reports whether retryx can work in the call's repository: every word is known, and the user is the same.
func (c gitCall) isPlain() bool {
	return !c.hasUnexpanded(slices.Concat(c.Args, c.Env)...) && !c.isElevated()
}

func gitWorkDir(c Call) (dir string) {
	for _, next := range command.ScanLeading(c.Args, c.own.ValueFlags).Values("-C") {
		dir = command.Within(dir, next)
	}
	return dir
}

// RemoveLocks removes the locks of a git that was killed with an attempt at the
// call. Agents and programs that are not known may well run git.
func (c Call) RemoveLocks(began, ended time.Time) {
	repo := gitrepo.Git{Dir: c.WorkDir()}
	if c.isGit() {
		repo = parseGit(c).repo()
	} else if c.IsKnown() && c.own.Agent == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupLimit)
	defer cancel()
	repo.RemoveLocks(ctx, began, ended)
}

func gitTalks(c Call) bool {
	_, talks := parseGit(c).remote()
	return talks
}

func gitEffect(c Call) Effect {
	switch call := parseGit(c); {
	case gitTalks(c):
		return Effect{Repeat: Harmless}
	case call.subcommand == "send-email" && !call.args.Has("--dry-run"):
		return Effect{Repeat: OnceOnly, What: "the mail"}
	}
	return Effect{}
}

// gitAnswers follows each subcommand's manual page.
func gitAnswers(c Call, exitCode int) bool {
	call := parseGit(c)
	has := call.args.Has
	switch call.subcommand {
	case "diff", "diff-files", "diff-index", "diff-tree", "log", "show":
		// A difference sets bit 1, and what --check finds sets bit 2.
		differs := has("--exit-code --no-index") || has("--quiet") && strings.HasPrefix(call.subcommand, "diff")
		return exitCode <= 3 && (exitCode&1 == 0 || differs) && (exitCode&2 == 0 || has("--check"))
	case "ls-remote":
		return exitCode == 2 && has("--exit-code")
	case "show-ref":
		return exitCode == 1 && !has("--exists") || exitCode == 2
	case "grep", "merge-base", "merge-tree", "check-ignore", "check-ref-format", "config":
		return exitCode == 1
	case "rev-parse", "symbolic-ref":
		return exitCode == 1 && has("-q --quiet")
	case "cat-file":
		return exitCode == 1 && has("-e")
	case "ls-files":
		return exitCode == 1 && has("--error-unmatch")
	case "commit":
		return exitCode == 1 && has("--dry-run")
	}
	return false
}

func beginGit(c Call, setup Setup) Attempt {
	switch call := parseGit(c); {
	case setup.DryRun:
	case call.subcommand == "clone" && call.isPlain():
		return call.beginClone()
	case call.subcommand == "push":
		return Attempt{Read: call.readPush}
	}
	return Attempt{}
}

// beginClone clears the clone's folder, which git leaves when it is killed or when a submodule or the checkout fails.
func (c gitCall) beginClone() Attempt {
	site := c.repo().BeforeClone(gitrepo.Clone{
		Source: c.args.Operand(0), Folder: c.args.Operand(1),
		SeparateGitDir: c.args.Value("--separate-git-dir"), Bare: c.args.Has("--bare --mirror"),
	})
	if site == nil {
		return Attempt{}
	}
	var taken bool
	return Attempt{
		Read: func(end End) Reading {
			// Another process has made the folder since it was looked at.
			taken = containsAny(string(end.Stderr), "already exists and is not an empty directory", "could not create work tree dir")
			return Reading{Finding: end.Classified()}
		},
		CleanUp: func() {
			if !taken {
				// If the folder stays, the next attempt says so.
				_ = site.Clear(context.Background())
			}
		},
	}
}
