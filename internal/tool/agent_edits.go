package tool

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"retryx/internal/command"
	"retryx/internal/policy"
	"retryx/internal/tool/gitrepo"
)

// editRules say whether an agent may edit, and where.
type editRules struct {
	// flag returns the flag that lets it edit, or "". decides means that settings do not count.
	flag func(Call) (flag string, decides bool)
	// settings lists its config files, and allowing the words in them that may let it edit.
	settings func(c Call, home string) []string
	allowing []string

	// folderFlags and folderSetting give it folders beside the one that it works in.
	folderFlags   command.Words
	folderSetting string
	// worktreeFlags have it make a work tree of its own.
	worktreeFlags command.Words
	// outputFlags name a file for its answer, which is no edit.
	outputFlags command.Words
}

// unnamedFolder is one whose place the command line does not tell.
const unnamedFolder = ""

// agentArgs scans as the agent would, since a script that stands for it may pass its arguments on.
func (c Call) agentArgs() command.Arguments { return command.Scan(c.Args, c.Tool.ValueFlags) }

// settings yields the name and text of each of the agent's config files.
func (c Call) settings(yield func(file, text string) bool) {
	if list := c.Tool.Agent.edits.settings; list != nil {
		home, _ := os.UserHomeDir()
		for _, file := range list(c, home) {
			if text, ok := c.file(file); ok && !yield(file, text) {
				return
			}
		}
	}
}

// MayEdit reports whether any of the call's turns is allowed to edit.
func (c Call) MayEdit() bool { return firstPermission(slices.Concat(c.Turns())) != "" }

// ownTurns returns the turns of a script that stands for an agent, if they can be seen, or else the call.
func (c Call) ownTurns() []Call {
	if turns := slices.Concat(c.Turns()); len(turns) > 0 {
		return turns
	}
	return []Call{c}
}

// firstPermission says what lets one of the turns edit, as a clause, or is empty.
func firstPermission(turns []Call) string {
	for _, turn := range turns {
		if clause := turn.permissionToEdit(); clause != "" {
			return clause
		}
	}
	return ""
}

func (c Call) permissionToEdit() string {
	rules := &c.Tool.Agent.edits
	switch flag, decides := rules.flag(c); {
	case flag != "":
		return "with " + flag + ", the turn may have changed something"
	case decides:
		return ""
	}
	for file, text := range c.settings {
		if containsAny(text, rules.allowing...) {
			return "with the settings in " + file + ", the turn may have changed something"
		}
	}
	return ""
}

// EditFolders returns the folders that an agent is given to edit, and none for another
// program. One whose place is not known is "".
func (c Call) EditFolders() (folders []string) {
	if !c.IsAgent() {
		return nil
	}
	for _, turn := range c.ownTurns() {
		folders = append(append(folders, turn.otherFolders()...), turn.expanded(turn.WorkDir()))
	}
	return folders
}

// otherFolders returns those beside the one that the agent works in.
func (c Call) otherFolders() []string {
	rules, args := &c.Tool.Agent.edits, c.agentArgs()
	// A setting may also be given in an argument.
	names := listedUnder(rules.folderSetting, strings.Join(c.Args, "\n"))
	for _, text := range c.settings {
		names = append(names, listedUnder(rules.folderSetting, text)...)
	}
	for _, list := range args.Values(rules.folderFlags) {
		names = append(names, strings.Split(list, ",")...)
	}
	place := func(name string) string { return command.Within(c.expanded(c.WorkDir()), c.expanded(name)) }
	var folders []string
	for _, name := range names {
		folders = append(folders, place(name))
	}
	// A flag's list may go on in further words, which are then among the operands.
	for _, word := range args.Operands {
		if args.Has(rules.folderFlags) && isFolder(place(word)) {
			folders = append(folders, place(word))
		}
	}
	if args.Has(rules.worktreeFlags) {
		folders = append(folders, unnamedFolder)
	}
	return folders
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// listedUnder returns the strings in each list of that name, in JSON or TOML.
func listedUnder(name, text string) (values []string) {
	if name == "" || !strings.Contains(text, name) {
		return nil
	}
	for _, list := range regexp.MustCompile(name+`"?\s*[:=]\s*\[([^]]*)`).FindAllStringSubmatch(text, -1) {
		for value := range strings.SplitSeq(list[1], ",") {
			if value = strings.Trim(value, "\"' \t\r\n"); value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}

// guardingEdits makes a turn once-only if it changes the git work tree. Where that
// would not show all its edits, it is enough that the turn was allowed to edit.
func (c Call) guardingEdits(attempt Attempt, setup Setup) Attempt {
	var watched bool
	if c.IsTurn() && !setup.MayRepeat && !setup.DryRun && setup.OwnPaths != nil {
		attempt.TreeHazard = c.watchWorkTree(setup.OwnPaths())
		watched = attempt.TreeHazard != nil && !slices.ContainsFunc(c.ownTurns(), func(turn Call) bool { return turn.otherFolders() != nil })
	}
	if read := attempt.Read; read != nil {
		attempt.Read = func(end End) Reading {
			reading := read(end)
			if setup.MayRepeat {
				reading.Hazard = ""
			} else if !watched {
				reading.Hazard = cmp.Or(reading.Hazard, reading.Allowed)
			}
			return reading
		}
	}
	return attempt
}

// watchWorkTree returns an Attempt's TreeHazard, or nil where git would not see an edit.
func (c Call) watchWorkTree(own []string) func() string {
	// The tree must be read even when the run is cancelled, for an enclosing run's sake.
	ctx := context.Background()
	for _, file := range slices.Concat(c.Outputs, c.Scan().Values(c.Tool.Agent.edits.outputFlags)) {
		own = append(own, command.Within(c.expanded(c.Dir), c.expanded(file)))
	}
	git := gitrepo.Git{Dir: c.expanded(c.WorkDir())}
	tree, err := gitrepo.Open(ctx, git, own...)
	if err != nil {
		return nil
	}
	if ignored, _ := git.Ignores(ctx, "."); ignored {
		return nil
	}
	mark, err := tree.Mark(ctx)
	if err != nil {
		return nil
	}
	return func() string {
		switch changed, err := mark.Changed(ctx); {
		case err != nil:
			return "git cannot tell whether " + policy.TreeChanged
		case changed:
			return policy.TreeChanged
		}
		return ""
	}
}
