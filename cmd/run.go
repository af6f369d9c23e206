package cmd

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retryx/internal/app"
	"retryx/internal/config"
	"retryx/internal/engine"
)

const runName = "run"

func (a *cli) newRun() *cobra.Command {
	run := &cobra.Command{
		Use:   runName + " [flags] [--] CMD [ARG...]",
		Short: "Run a command, and retry the failures that are worth retrying",
		Example: `  retryx run -- git push
  retryx run -n 5 --timeout 2m --deadline 10m -- npm ci
  retryx run -c 'curl -fsS https://example.com/data.json | jq .version'
  retryx run --rebase -- git push
  retryx run --expect json -- acpx --format quiet claude exec 'List the open risks as JSON'`,
		Long: `Every flag can also be set as RETRYX_<FLAG>, as in RETRYX_MAX_RETRIES=5.
A TIME is 250ms, 1m30s, 7d or a number of seconds. A LIST is comma-separated: any,
transient, permanent, a class (network), a code (HTTP.503, GIT.*) or exit:7.

The exit code is the command's own, except: 65 unusable output, 69 blocked,
75 shed or deferred, 124 timed out, 125 retryx's own error, 126 and 127 not run.`,
		RunE: func(c *cobra.Command, args []string) error {
			return a.run(c.CommandPath(), config.Run, isRunOption, args)
		},
	}
	run.Flags().SetInterspersed(false)
	a.bind(run.Flags(), isRunOption)
	return run
}

// parsePlainRun reads a well-formed "run ..." or its short form without the
// command tree, which takes longer to build than a brief command takes to run.
// Whatever it turns down, such as --help or a mistake, is left to cobra.
func parsePlainRun(args []string) (given config.Layer, argv []string, ok bool) {
	if len(args) == 0 {
		return nil, nil, false
	}
	isShort := args[0] != runName
	if !isShort {
		args = args[1:]
	} else if !strings.HasPrefix(args[0], "-") {
		return nil, nil, false
	}
	var parsed cli
	flags := pflag.NewFlagSet(runName, pflag.ContinueOnError)
	flags.SetInterspersed(false)
	flags.Usage = func() {}
	parsed.bind(flags, mentionedIn(args))
	err := flags.Parse(args)
	hasCommand := flags.ArgsLenAtDash() == 0 || flags.NArg() == 0 && parsed.flags.Value(config.Command) != ""
	return parsed.flags, flags.Args(), err == nil && (!isShort || hasCommand)
}

// run serves run, wrap and wait.
func (a *cli) run(commandPath string, mode config.Mode, accepted func(config.Option) bool, args []string) error {
	job, err := a.newJob(commandPath, mode, accepted, args)
	switch {
	case err != nil:
		return err
	case a.flags.Value(config.MaxAttempts) != "" && !job.Config.Base().Defer:
		return seeHelp(commandPath, errors.New("--max-attempts counts runs from the queue, so it needs --defer; for retries, use -n (--max-retries)"))
	case mode == config.Wait:
		if err := app.CheckPort(job); err != nil {
			return seeHelp(commandPath, err)
		}
	}
	a.exit, err = app.Run(job)
	return err
}

// newJob reads a command and its settings.
func (a *cli) newJob(commandPath string, mode config.Mode, accepted func(config.Option) bool, args []string) (engine.Job, error) {
	resolver, err := a.loadFor(mode, accepted)
	if err != nil {
		return engine.Job{}, err
	}
	job := engine.Job{Argv: args, FromString: len(args) == 0, Dir: app.WorkingDir(), Config: resolver}
	if job.FromString {
		job.Argv = resolver.Base().Command
	} else if a.flags.Value(config.Command) != "" {
		return job, seeHelp(commandPath, errors.New("give either -c STRING or a command, not both (is the string quoted?)"))
	}
	if len(job.Argv) == 0 || job.Argv[0] == "" {
		return job, seeHelp(commandPath, errors.New("the command is empty; give one after --, as in: "+commandPath+" -- git push"))
	}
	return job, nil
}
