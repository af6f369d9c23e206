// Package cmd holds retryx's commands. They bind flags, call in, and turn what
// comes back into an exit code.
package cmd

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"retryx/internal/app"
	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/redact"
	"retryx/internal/suggest"
	"retryx/internal/ui"
)

// cli is what the commands of one process share.
type cli struct {
	// flags are the settings given on the command line.
	flags config.Layer
	exit  app.Exit
}

// Execute runs retryx. Any error that a command returns is retryx's own.
func Execute(argv []string) app.Exit {
	if app.IsShim(argv[0]) {
		return app.Shim(argv)
	}
	a, args := &cli{}, argv[1:]
	name, err := a.dispatch(args)
	if err == nil {
		return a.exit
	}
	message := redact.New(os.Environ(), args).Text(err.Error())
	printer := &ui.Printer{Screen: ui.Screen{File: os.Stderr, Color: config.ColorMode(a.given(config.Color))}}
	printer.Fail(message)
	if name == runName || name == "wrap" || name == "wait" {
		app.ReportRefusal(message, a.given(config.Report), a.given(config.Events), printer)
	}
	return app.Exit{Code: engine.ExitOwnError, Signal: a.exit.Signal}
}

// dispatch carries out the command that args name, and returns its name.
func (a *cli) dispatch(args []string) (name string, err error) {
	if flags, argv, ok := parsePlainRun(args); ok {
		a.flags = flags
		return runName, a.run("retryx "+runName, config.Run, isRunOption, argv)
	}
	root := a.newRoot()
	if dash := slices.Index(args, "--"); dash >= 0 && strings.HasPrefix(args[0], "-") {
		if found, _, _ := root.Find(args[:dash]); found == root {
			args = append([]string{runName}, args...)
		}
	}
	root.SetArgs(args)
	executed, err := root.ExecuteC()
	return executed.Name(), err
}

// NewRoot returns the command tree, for the generators of manual pages and completions.
func NewRoot() *cobra.Command { return new(cli).newRoot() }

func (a *cli) newRoot() *cobra.Command {
	root := group(&cobra.Command{
		Use:   "retryx",
		Short: "Run a command, read why it failed, and retry what is worth retrying",
		Example: `  retryx run -- git push
  retryx run -n 5 --timeout 2m -- npm ci
  retryx wrap -- ./release.sh
  retryx wait tcp://localhost:5432
  retryx status`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	})
	a.bind(root.PersistentFlags(), isGlobal)
	root.SetFlagErrorFunc(flagError)
	root.SetHelpFunc(showHelp)
	root.AddCommand(a.newRun(), a.newWrap(), a.newShims(), a.newWait(), a.newClassify(), a.newStatus(), a.newHistory(), a.newStats(), a.newReset(), a.newQueue())
	if completing() {
		a.registerCompletions(root)
	}
	return root
}

// group makes a command that only holds others. Left to itself, cobra answers a
// misspelt subcommand with the help and exit 0.
func group(parent *cobra.Command) *cobra.Command {
	parent.Args = cobra.ArbitraryArgs
	parent.Flags().SetInterspersed(false)
	parent.RunE = func(c *cobra.Command, args []string) error {
		var names []string
		for _, sub := range c.Commands() {
			if sub.IsAvailableCommand() {
				names = append(names, sub.Name())
			}
		}
		if len(args) == 0 {
			return usageError(c, errors.New("name a command: "+strings.Join(names, ", ")))
		}
		hint := suggest.Hint(args[0], names)
		switch _, err := exec.LookPath(args[0]); {
		case c.HasParent():
		case args[0] == "version":
			hint = " (did you mean --version?)"
		case args[0] == "drain":
			hint = ` (did you mean "queue drain"?)`
		case hint == "" || err == nil:
			hint = " (to retry a program: retryx run -- " + args[0] + " ...)"
		}
		return usageError(c, fmt.Errorf("unknown command %q%s", args[0], hint))
	}
	return parent
}

func usageError(c *cobra.Command, err error) error { return seeHelp(c.CommandPath(), err) }

func seeHelp(commandPath string, err error) error {
	return fmt.Errorf("%w; see: %s --help", err, commandPath)
}

func noArgs(c *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(c, fmt.Errorf("unexpected argument %q", args[0]))
	}
	return nil
}

// load resolves the settings of the options that a command accepts.
func (a *cli) load(accepted func(config.Option) bool) (*config.Resolver, error) {
	return a.loadFor(config.Run, accepted)
}

func (a *cli) loadFor(mode config.Mode, accepted func(config.Option) bool) (*config.Resolver, error) {
	return config.Load(mode, a.flags, config.Environment(func(o config.Option) bool { return isGlobal(o) || accepted(o) }))
}

// given returns an option's value from the flags or the environment, for when loading has failed.
func (a *cli) given(name config.Name) string {
	return append(config.Environment(func(o config.Option) bool { return o.Name == name }), a.flags...).Value(name)
}
