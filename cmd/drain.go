package cmd

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retryx/internal/app"
	"retryx/internal/config"
	"retryx/internal/drain"
)

// mostJobs keeps the descriptors of the running items within the usual limit.
const mostJobs = 256

func (a *cli) newQueueDrain() *cobra.Command {
	drainer := &drain.Drainer{}
	command := &cobra.Command{
		Use:     "drain",
		Short:   "Run each item that is ready, once",
		Example: "  retryx queue drain\n  retryx queue drain --wait --jobs 4 --timeout 5m",
		Long: `The other flags of run are accepted too, for items that do not set them.

The exit code is 0 if the queue is empty afterwards, 75 if items remain, and 1 if
any failed for good.`,
		Args: noArgs,
		RunE: func(c *cobra.Command, _ []string) error { return a.drain(c, drainer) },
	}
	command.Flags().IntVarP(&drainer.Jobs, "jobs", "j", 1, "run `N` items at a time")
	command.Flags().BoolVar(&drainer.Wait, "wait", false, "go on until no item is left")
	a.bind(command.Flags(), servesEveryItem)
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		_, isOption := flag.Value.(optionFlag)
		flag.Hidden = isOption && !slices.Contains([]config.Name{config.Timeout, config.Quiet, config.Verbose}, config.Name(flag.Name))
	})
	return command
}

// servesEveryItem leaves out the options that only make sense for one command.
func servesEveryItem(option config.Option) bool {
	return isRunOption(option) && option.Group != config.GroupCommand &&
		!named(config.Key, config.Target, config.Report, config.DryRun, config.Defer, config.Priority, config.MaxRetries)(option)
}

func (a *cli) drain(c *cobra.Command, drainer *drain.Drainer) error {
	resolver, err := a.loadFor(config.Queued, servesEveryItem)
	if err != nil {
		return err
	}
	if drainer.Jobs < 1 || drainer.Jobs > mostJobs {
		return usageError(c, fmt.Errorf("--jobs must be from 1 to %d", mostJobs))
	}
	a.exit, err = app.Drain(resolver, drainer)
	return err
}
