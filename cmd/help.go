package cmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retryx/internal/command"
	"retryx/internal/config"
)

const (
	otherFlags  config.Group = "Flags"
	commonFlags config.Group = "What most people need"
	// common lead the help of run.
	common command.Words = "command max-retries delay timeout deadline retry-on expect done-if rebase fallback"
)

// showHelp opens with examples and groups the flags by purpose. It is a function
// because a cobra template would link text/template's reflection into the binary.
func showHelp(c *cobra.Command, _ []string) {
	out := c.OutOrStdout()
	fmt.Fprintln(out, c.Short)
	if c.Example != "" {
		fmt.Fprintf(out, "\nExamples:\n%s\n", c.Example)
	}
	if c.HasAvailableSubCommands() {
		fmt.Fprintf(out, "\nUsage:\n  %s COMMAND\n\nCommands:\n", c.CommandPath())
		for _, sub := range c.Commands() {
			if sub.IsAvailableCommand() {
				fmt.Fprintf(out, "  %-11s %s\n", sub.Name(), sub.Short)
			}
		}
	} else {
		fmt.Fprintf(out, "\nUsage:\n  %s\n", c.UseLine())
	}
	for _, group := range FlagGroups(c) {
		fmt.Fprintf(out, "\n%s:\n", group.Heading)
		for _, flag := range group.Flags {
			fmt.Fprintf(out, "  %-27s %s\n", flag.Name, flag.Help)
		}
	}
	if c.Long != "" {
		fmt.Fprintf(out, "\n%s\n", c.Long)
	}
}

// FlagGroup is a heading of the help, and the flags under it.
type FlagGroup struct {
	Heading config.Group
	Flags   []FlagHelp
}

// FlagHelp is a flag as it is typed, and what it does.
type FlagHelp struct{ Name, Help string }

// FlagGroups returns a command's flags as the help and the man pages show them.
func FlagGroups(c *cobra.Command) []FlagGroup {
	var groups []FlagGroup
	add := func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		heading, help := describeFlag(flag)
		if c.Name() == runName && common.Has(flag.Name) {
			heading = commonFlags
		}
		at := slices.IndexFunc(groups, func(group FlagGroup) bool { return group.Heading == heading })
		if at < 0 {
			at, groups = len(groups), append(groups, FlagGroup{Heading: heading})
		}
		groups[at].Flags = append(groups[at].Flags, help)
	}
	c.LocalFlags().VisitAll(add)
	c.InheritedFlags().VisitAll(add)
	return groups
}

func describeFlag(flag *pflag.Flag) (config.Group, FlagHelp) {
	group, name := otherFlags, "    --"+flag.Name
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", --" + flag.Name
	}
	if bound, ok := flag.Value.(optionFlag); ok {
		group = bound.option.Group
	}
	value, help := pflag.UnquoteUsage(flag)
	switch {
	case value != "" && flag.NoOptDefVal != "":
		name += "[=" + value + "]"
	case value != "":
		name += " " + value
	}
	if value != "" && cmp.Or(flag.DefValue, "0") != "0" {
		help += " (default " + flag.DefValue + ")"
	}
	return group, FlagHelp{name, help}
}
