package cmd

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"retryx/internal/config"
	"retryx/internal/shim"
)

func (a *cli) newWrap() *cobra.Command {
	wrap := &cobra.Command{
		Use:     "wrap [flags] [--] CMD [ARG...]",
		Short:   "Run a script once, and retry each network command in it in place",
		Example: "  retryx wrap -- ./release.sh\n  retryx wrap -n 5 --timeout 2m -- make -j deps",
		Long:    "The flags apply to each step, except --deadline and --report, which are for the whole.\nThe exit code is the command's own. A STRING stops at its first failure, as under bash -eo pipefail.",
		RunE: func(c *cobra.Command, args []string) error {
			return a.run(c.CommandPath(), config.Wrap, wrapsSteps, args)
		},
	}
	wrap.Flags().SetInterspersed(false)
	a.bind(wrap.Flags(), wrapsSteps)
	return wrap
}

func wrapsSteps(option config.Option) bool {
	return named(config.Command, config.Report)(option) ||
		isRunOption(option) && config.IsShared(option) && option.Group != config.GroupBudget && option.Name != config.NoSteps
}

func (a *cli) newShims() *cobra.Command {
	return &cobra.Command{
		Use:     "shims",
		Short:   "Print a folder to put first on PATH, which turns steps on for a whole job",
		Example: `  export PATH="$(retryx shims):$PATH"`,
		Long:    "Steps take their settings from the RETRYX_ variables and the config file.",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			// A path is printed in spite of any error, since an empty one would put the working folder on PATH.
			folder, folderErr := shim.Folder()
			_, printErr := fmt.Fprintln(os.Stdout, cmp.Or(folder, os.DevNull))
			// A mistake in the settings shows now, and not only at each step.
			_, settingsErr := a.load(wrapsSteps)
			return cmp.Or(settingsErr, folderErr, printErr)
		},
	}
}
