package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"retryx/cmd"
)

// writeMan writes the page of a command, and those of the commands below it.
func writeMan(dir, version string, command *cobra.Command) error {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH %s 1 \"\" \"retryx %s\" \"retryx manual\"\n", strings.ToUpper(pageName(command)), version)
	fmt.Fprintf(&page, ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n.B %s\n", roff(pageName(command)), roff(command.Short), roff(command.UseLine()))
	if command.Long != "" {
		fmt.Fprintf(&page, ".SH DESCRIPTION\n%s\n", strings.ReplaceAll(roff(command.Long), "\n\n", "\n.PP\n"))
	}
	if command.Example != "" {
		fmt.Fprintf(&page, ".SH EXAMPLES\n.nf\n%s\n.fi\n", roff(command.Example))
	}
	page.WriteString(".SH OPTIONS\n")
	for _, group := range cmd.FlagGroups(command) {
		fmt.Fprintf(&page, ".SS %s\n", roff(string(group.Heading)))
		for _, flag := range group.Flags {
			fmt.Fprintf(&page, ".TP\n.B %s\n%s\n", roff(strings.TrimSpace(flag.Name)), roff(flag.Help))
		}
	}
	var err error
	if command.HasAvailableSubCommands() {
		page.WriteString(".SH COMMANDS\n")
	}
	for _, sub := range command.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&page, ".TP\n.BR %s (1)\n%s\n", roff(pageName(sub)), roff(sub.Short))
			err = errors.Join(err, writeMan(dir, version, sub))
		}
	}
	if command.HasParent() {
		fmt.Fprintf(&page, ".SH SEE ALSO\n.BR %s (1)\n", roff(pageName(command.Parent())))
	}
	return errors.Join(err, os.WriteFile(filepath.Join(dir, pageName(command)+".1"), []byte(page.String()), 0o644))
}

func pageName(command *cobra.Command) string {
	return strings.ReplaceAll(command.CommandPath(), " ", "-")
}

// roff makes text print as it is. A line that began with a dot would be a request.
func roff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`, "\n.", "\n\\&.").Replace(text)
}
