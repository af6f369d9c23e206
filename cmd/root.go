// Package cmd holds retryx's commands. They bind flags, call in, and turn what
// comes back into an exit code.
package cmd

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/redact"
	"retryx/internal/suggest"
	"retryx/internal/ui"
)

// Exit is how the process ends: with a code, or of a signal if there is one.
type Exit struct {
	Code   int
	Signal os.Signal
}

// app is what the commands of one process share.
type app struct {
	// flags are the settings given on the command line.
	flags config.Layer
	exit  Exit
}

// Execute runs retryx. Any error that a command returns is retryx's own.
func Execute(args []string) Exit {
	a := &app{}
	name, err := a.dispatch(args)
	if err == nil {
		return a.exit
	}
	message := redact.New(os.Environ(), args).Text(err.Error())
	printer := &ui.Printer{Screen: ui.Screen{File: os.Stderr, Color: config.ColorMode(a.given(config.Color))}}
	printer.Fail(message)
	if name == runName {
		a.reportRefusal(message, printer)
	}
	return Exit{Code: engine.ExitOwnError, Signal: a.exit.Signal}
}

// dispatch carries out the command that args name, and returns its name.
func (a *app) dispatch(args []string) (name string, err error) {
	if flags, argv, ok := parsePlainRun(args); ok {
		a.flags = flags
		return runName, a.run(argv)
	}
	root := a.newRoot()
	root.SetArgs(args)
	executed, err := root.ExecuteC()
	return executed.Name(), err
}

// NewRoot returns the command tree, for the generators of manual pages and completions.
func NewRoot() *cobra.Command { return new(app).newRoot() }

func (a *app) newRoot() *cobra.Command {
	root := group(&cobra.Command{
		Use:   "retryx",
		Short: "Run a command, read why it failed, and retry what is worth retrying",
		Example: `  retryx run -- git push
  retryx run -n 5 --timeout 2m -- npm ci
  retryx status`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	})
	a.bind(root.PersistentFlags(), isGlobal)
	root.SetFlagErrorFunc(flagError)
	root.SetHelpFunc(showHelp)
	root.AddCommand(a.newRun(), a.newClassify(), a.newStatus(), a.newHistory(), a.newStats(), a.newReset(), a.newQueue())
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
		if hint == "" && !c.HasParent() {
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
func (a *app) load(accepted func(config.Option) bool) (*config.Resolver, error) {
	return config.Load(a.flags, config.Environment(func(o config.Option) bool { return isGlobal(o) || accepted(o) }))
}

// given returns an option's value from the flags or the environment, for when loading has failed.
func (a *app) given(name config.Name) string {
	return append(config.Environment(func(o config.Option) bool { return o.Name == name }), a.flags...).Value(name)
}

func newPrinter(file *os.File, settings *config.Settings) *ui.Printer {
	return &ui.Printer{Screen: ui.Screen{File: file, Color: settings.Color}, Quiet: settings.Quiet, Verbose: settings.Verbose}
}

func stdoutScreen(settings *config.Settings) ui.Screen {
	return ui.Screen{File: os.Stdout, Color: settings.Color}
}
