package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/suggest"
)

// optionFlag collects a flag's text. The config package parses it, as it does
// the same setting from the environment or the file.
type optionFlag struct {
	option *config.Option
	into   *config.Layer
}

func (f optionFlag) Set(value string) error {
	if value == "--" {
		return errors.New("its value is missing (is a variable empty?)")
	}
	f.into.Set(*f.option, value)
	return nil
}

func (f optionFlag) String() string { return f.option.Default }

func (f optionFlag) Type() string {
	if f.option.Kind == config.KindSwitch {
		return "bool"
	}
	return string(f.option.Kind)
}

// bind adds a flag for each option that accepted picks.
func (a *cli) bind(flags *pflag.FlagSet, accepted func(config.Option) bool) {
	flags.SortFlags = false
	options := config.Options()
	for i := range options {
		if option := &options[i]; accepted(*option) {
			flags.VarPF(optionFlag{option, &a.flags}, string(option.Name), option.Short, option.Help).NoOptDefVal = option.Bare
		}
	}
}

func isGlobal(option config.Option) bool { return option.Group == config.GroupGlobal }

func isRunOption(option config.Option) bool { return !isGlobal(option) }

func named(names ...config.Name) func(config.Option) bool {
	return func(option config.Option) bool { return slices.Contains(names, option.Name) }
}

// mentionedIn picks the options that args seem to use.
func mentionedIn(args []string) func(config.Option) bool {
	return func(option config.Option) bool {
		return slices.ContainsFunc(args, func(arg string) bool {
			if long, isLong := strings.CutPrefix(arg, "--"); isLong {
				return strings.HasPrefix(long, string(option.Name))
			}
			return option.Short != "" && strings.HasPrefix(arg, "-") && strings.Contains(arg, option.Short)
		})
	}
}

func flagError(c *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		c.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		if counts := command.Words("attempts retry retries tries times max-tries"); counts.Has(unknown.GetSpecifiedName()) && c.Flag("max-retries") != nil {
			err = fmt.Errorf("%w (did you mean %q, or -n?)", err, "--max-retries")
		} else if unknown.GetSpecifiedShortnames() == "" {
			err = fmt.Errorf("%w%s", err, suggest.Hint("--"+unknown.GetSpecifiedName(), names))
		}
	}
	return usageError(c, err)
}
