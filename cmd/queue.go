package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"retryx/internal/app"
	"retryx/internal/config"
	"retryx/internal/state"
	"retryx/internal/ui"
)

func (a *cli) newQueue() *cobra.Command {
	queue := group(&cobra.Command{
		Use:   "queue",
		Short: "Keep commands for later, and run them",
		Example: `  retryx run --defer -- git push
  retryx queue add --priority 1 -- ./notify.sh
  retryx queue drain --wait`,
	})
	queue.AddCommand(a.newQueueAdd(), a.newQueueList(), a.newQueueDrain(), a.newQueueRemove(), a.newQueuePrune(), a.newQueueClear())
	return queue
}

func (a *cli) newQueueAdd() *cobra.Command {
	add := &cobra.Command{
		Use:     "add [flags] [--] CMD [ARG...]",
		Short:   "Store a command with its folder and flags, and print its id",
		Example: "  retryx queue add --priority 1 --timeout 2m -- git push",
		Long:    "The environment is not stored. Input is, if it is piped or redirected to this command itself.",
		RunE:    a.queueAdd,
	}
	add.Flags().SetInterspersed(false)
	a.bind(add.Flags(), isRunOption)
	return add
}

func (a *cli) queueAdd(c *cobra.Command, args []string) error {
	job, err := a.newJob(c.CommandPath(), config.Queued, isRunOption, args)
	if err != nil {
		return err
	}
	return app.Add(c.Context(), job)
}

// queueView is the whole queue, as the commands that list and tidy it see it.
type queueView struct {
	queue   *state.Queue
	items   []state.Item
	stdout  ui.Screen
	printer *ui.Printer
}

// withQueue makes a command's RunE.
func (a *cli) withQueue(use func(ctx context.Context, s queueView, args []string) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		resolver, err := a.load(named(config.Quiet))
		if err != nil {
			return err
		}
		s := queueView{stdout: app.StdoutScreen(resolver.Base()), printer: app.NewPrinter(os.Stderr, resolver.Base())}
		if s.queue, err = state.OpenQueue(resolver.Base().State, s.printer.Warn); err != nil {
			return err
		}
		listing, err := s.queue.All(c.Context())
		if s.items = listing.Items; err != nil {
			return err
		}
		return use(c.Context(), s, args)
	}
}

func (s queueView) where(wanted func(state.Item) bool) []state.Item {
	return slices.DeleteFunc(slices.Clone(s.items), func(item state.Item) bool { return !wanted(item) })
}

func (s queueView) remove(ctx context.Context, items []state.Item) error {
	removed, err := s.queue.Remove(ctx, items)
	if removed > 0 || ui.IsTerminal(os.Stderr) {
		s.printer.Note("removed " + ui.Count(removed, "item"))
	}
	return err
}

func (a *cli) newQueueList() *cobra.Command {
	var onlyReady, asJSON bool
	list := &cobra.Command{
		Use: "list", Short: "List the items in the order in which they run, with secrets masked", Args: noArgs,
		RunE: a.withQueue(func(_ context.Context, s queueView, _ []string) error {
			now := time.Now()
			return s.stdout.ShowItems(s.where(func(item state.Item) bool { return !onlyReady || item.Ready(now) }), now, asJSON)
		}),
	}
	list.Flags().BoolVar(&onlyReady, "ready", false, "only the items that can run now")
	list.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return list
}

func (a *cli) newQueueRemove() *cobra.Command {
	return &cobra.Command{
		Use: "remove ID...", Short: "Remove items, each named by its id or the start of it",
		ValidArgsFunction: a.completeItems,
		RunE: a.withQueue(func(ctx context.Context, s queueView, ids []string) error {
			if len(ids) == 0 {
				return errors.New("name an item; see: retryx queue list")
			}
			var chosen []state.Item
			for _, id := range ids {
				matching := s.where(func(item state.Item) bool { return id != "" && strings.HasPrefix(string(item.ID), id) })
				if len(matching) != 1 {
					return fmt.Errorf("%q names %s, so nothing is removed; see: retryx queue list", id, ui.Count(len(matching), "item"))
				}
				chosen = append(chosen, matching...)
			}
			return s.remove(ctx, chosen)
		}),
	}
}

func (a *cli) newQueuePrune() *cobra.Command {
	return &cobra.Command{
		Use: "prune", Short: "Remove the items that finished over an hour ago", Args: noArgs,
		RunE: a.withQueue(func(ctx context.Context, s queueView, _ []string) error {
			now := time.Now()
			return s.remove(ctx, s.where(func(item state.Item) bool { return item.Prunable(now) }))
		}),
	}
}

func (a *cli) newQueueClear() *cobra.Command {
	var force bool
	clearAll := &cobra.Command{
		Use: "clear", Short: "Empty the queue", Args: noArgs,
		RunE: a.withQueue(func(ctx context.Context, s queueView, _ []string) error {
			if live := s.where(state.Item.Live); len(live) > 0 && !force {
				return fmt.Errorf("the queue still has %s to run, so nothing is removed; to drop unfinished work too: retryx queue clear --force",
					ui.Count(len(live), "item"))
			}
			return s.remove(ctx, s.items)
		}),
	}
	clearAll.Flags().BoolVar(&force, "force", false, "also drop the items that have yet to run")
	return clearAll
}
