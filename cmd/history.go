package cmd

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"retryx/internal/app"
	"retryx/internal/config"
	"retryx/internal/history"
	"retryx/internal/state"
	"retryx/internal/ui"
)

// period is the value of --since.
type period struct {
	text   string
	length time.Duration
}

func bindSince(command *cobra.Command, days int) *period {
	since := &period{fmt.Sprint(days, "d"), time.Duration(days) * history.Day}
	command.Flags().Var(since, "since", "look back over this `TIME`, such as 12h or 7d")
	return since
}

func (p *period) Set(text string) (err error) {
	p.text = text
	p.length, err = config.ParseDuration(text)
	return err
}

func (p *period) String() string { return p.text }
func (*period) Type() string     { return "duration" }

func (a *cli) newHistory() *cobra.Command {
	command := &cobra.Command{
		Use:     "history",
		Short:   "List the runs that failed or were retried, newest first",
		Example: "  retryx history --since 12h\n  retryx history --key nightly --json",
		Args:    noArgs,
	}
	since := bindSince(command, int(history.Retention/history.Day))
	var only names
	only.bind(command, "list only the runs of the %s called `NAME`")
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(c *cobra.Command, _ []string) error {
		return a.withStore(func(store state.Store, settings *config.Settings, _ *ui.Printer) error {
			var runs []history.Run
			scopes := only.scopes()
			if err := store.History().Each(c.Context(), since.length, func(run history.Run) {
				if run.Result != history.Clean && slices.ContainsFunc(scopes, func(s state.Scope) bool { return s.Covers(run) }) {
					runs = append(runs, run)
				}
			}); err != nil {
				return err
			}
			history.SortNewestFirst(runs)
			return app.StdoutScreen(settings).ShowHistory(runs, since.length, *asJSON)
		})
	}
	return command
}

func (a *cli) newStats() *cobra.Command {
	command := &cobra.Command{
		Use:     "stats",
		Short:   "Show what is flaky, worst first",
		Example: "  retryx stats --by target --since 30d\n  retryx stats --markdown >> \"$GITHUB_STEP_SUMMARY\"",
		Args:    noArgs,
	}
	groupings := []string{string(history.ByTool), string(history.ByTarget), string(history.ByKey)}
	since := bindSince(command, 7)
	by := command.Flags().String("by", groupings[0], "group the runs by `WHAT`: tool, target or key")
	asJSON := command.Flags().Bool("json", false, "print JSON")
	asMarkdown := command.Flags().Bool("markdown", false, "print Markdown, as for a step summary")
	_ = command.RegisterFlagCompletionFunc("by", cobra.FixedCompletions(groupings, cobra.ShellCompDirectiveNoFileComp))
	command.RunE = func(c *cobra.Command, _ []string) error {
		format := ui.AsTable
		switch {
		case !slices.Contains(groupings, *by):
			return usageError(c, fmt.Errorf("--by: %q is not tool, target or key", *by))
		case *asJSON && *asMarkdown:
			return usageError(c, errors.New("give either --json or --markdown, not both"))
		case *asJSON:
			format = ui.AsJSON
		case *asMarkdown:
			format = ui.AsMarkdown
		}
		return a.withStore(func(store state.Store, settings *config.Settings, _ *ui.Printer) error {
			// Each part of the history is garbage once it is counted; by default that would double the memory.
			debug.SetGCPercent(25)
			stats := history.NewStats(history.Grouping(*by), since.length, time.Now())
			if err := store.History().Each(c.Context(), stats.Period, stats.Add); err != nil {
				return err
			}
			return app.StdoutScreen(settings).ShowStats(stats, format)
		})
	}
	return command
}
