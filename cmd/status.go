package cmd

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"retryx/internal/app"
	"retryx/internal/config"
	"retryx/internal/state"
	"retryx/internal/ui"
)

func (a *cli) newStatus() *cobra.Command {
	var asJSON bool
	status := &cobra.Command{
		Use:   "status",
		Short: "Show Budgets, the health and breakers of targets, and the queue",
		Args:  noArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return a.status(c.Context(), asJSON) },
	}
	status.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return status
}

func (a *cli) status(ctx context.Context, asJSON bool) error {
	return a.withStore(func(store state.Store, settings *config.Settings, printer *ui.Printer) error {
		all, err := store.Snapshot(ctx)
		if err != nil {
			return err
		}
		var listing state.Listing
		if !settings.State.None {
			queue, err := state.OpenQueue(settings.State, printer.Warn)
			if err == nil {
				listing, err = queue.All(ctx)
			}
			if err != nil {
				printer.Warn(err.Error())
			}
		}
		return app.StdoutScreen(settings).ShowStatus(ui.NewStatus(all, listing.Items, time.Now()), asJSON)
	})
}

// withStore serves the commands whose whole job is the state, and which therefore fail without it.
func (a *cli) withStore(use func(state.Store, *config.Settings, *ui.Printer) error) error {
	resolver, err := a.load(named(config.Quiet))
	if err != nil {
		return err
	}
	settings := resolver.Base()
	printer := app.NewPrinter(os.Stderr, settings)
	store := state.Open(settings.State, printer.Warn)
	defer store.Close()
	if err := use(store, settings, printer); err != nil {
		return fmt.Errorf("cannot use the state at %s: %w", settings.State, err)
	}
	return nil
}
