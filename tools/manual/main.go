// Command manual writes retryx's man pages and shell completions into a folder.
// It is a program of its own so that the generators stay out of the binary.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"retryx/cmd"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: manual FOLDER VERSION")
		os.Exit(2)
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}

func write(dir, version string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cmd.NewRoot()
	err := errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completions, "retryx.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_retryx")),
		root.GenFishCompletionFile(filepath.Join(completions, "retryx.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "retryx.ps1")),
	)
	return errors.Join(err, writeMan(man, version, root))
}
