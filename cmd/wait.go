package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"retryx/internal/config"
)

func (a *cli) newWait() *cobra.Command {
	wait := &cobra.Command{
		Use:   "wait [flags] (tcp://HOST:PORT | [--] CMD [ARG...])",
		Short: "Poll until a command succeeds or a port accepts a connection",
		Example: `  retryx wait tcp://localhost:5432
  retryx wait --deadline 5m --expect nonempty -- npm view my-package@1.2.3 version`,
		Long: "--deadline is 1m unless it is set. Only the last attempt's output is shown.\nAt the deadline the exit code is 124.",
		RunE: func(c *cobra.Command, args []string) error {
			// Flags may follow an address, as it takes no arguments of its own.
			if len(args) > 1 && strings.HasPrefix(args[0], "tcp://") {
				if err := c.Flags().Parse(args[1:]); err != nil {
					return flagError(c, err)
				}
				args = append(args[:1], c.Flags().Args()...)
			}
			return a.run(c.CommandPath(), config.Wait, polls, args)
		},
	}
	wait.Flags().SetInterspersed(false)
	a.bind(wait.Flags(), polls)
	return wait
}

func polls(option config.Option) bool {
	return named(config.Command, config.Deadline, config.Timeout, config.IdleTimeout, config.Expect, config.Extract, config.AssumeIdempotent,
		config.Report, config.Events, config.LogDir, config.Quiet, config.Verbose)(option)
}
