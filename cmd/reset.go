package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/policy"
	"retryx/internal/redact"
	"retryx/internal/state"
	"retryx/internal/ui"
)

// names are the values of --key and --target, where they pick records.
type names struct{ key, target string }

func (n *names) bind(command *cobra.Command, usage string) {
	command.Flags().StringVar(&n.key, "key", "", fmt.Sprintf(usage, "key"))
	command.Flags().StringVar(&n.target, "target", "", fmt.Sprintf(usage, "target"))
}

// scopes allows for a name with a secret in it to be given as it was typed, or as status shows it.
func (n *names) scopes() []state.Scope {
	redactor := redact.New(os.Environ())
	typed := state.Scope{Key: policy.Key(n.key), Target: policy.TargetName(n.target)}
	return []state.Scope{typed, {Key: engine.StoredName(redactor, typed.Key), Target: engine.StoredName(redactor, typed.Target)}}
}

func (a *cli) newReset() *cobra.Command {
	var chosen names
	var all bool
	reset := &cobra.Command{
		Use:     "reset (--key NAME | --target NAME | --all)",
		Short:   "Forget a key's counters, a target's failures and breakers, or everything",
		Example: "  retryx reset --key deploy\n  retryx reset --target git.example.com",
		Long:    "The queue is never touched.",
		Args:    noArgs,

		DisableFlagsInUseLine: true,
		RunE: func(c *cobra.Command, _ []string) error {
			if all == (chosen != names{}) {
				return usageError(c, errors.New("say what to reset: --key NAME, --target NAME or --all"))
			}
			return a.withStore(func(store state.Store, _ *config.Settings, printer *ui.Printer) error {
				if all {
					return resetAll(c.Context(), store, printer)
				}
				return chosen.reset(c.Context(), store, printer)
			})
		},
	}
	chosen.bind(reset, "forget the %s called `NAME`")
	reset.Flags().BoolVar(&all, "all", false, "forget every key and target, and the history")
	a.bind(reset.Flags(), named(config.Quiet))
	return reset
}

func resetAll(ctx context.Context, store state.Store, printer *ui.Printer) error {
	if err := store.Clear(ctx); err != nil {
		return err
	}
	if err := store.History().Clear(ctx); err != nil {
		return err
	}
	printer.Note("every key and target is reset, and the history is cleared")
	return nil
}

func (n *names) reset(ctx context.Context, store state.Store, printer *ui.Printer) error {
	found := false
	for _, scope := range n.scopes() {
		if err := store.Update(ctx, scope, func(records *state.Records, _ time.Time) {
			found = found || !records.Budget.IsZero() || !records.Target.IsZero()
			*records = state.Records{}
		}); err != nil {
			return err
		}
	}
	name := redact.New(os.Environ()).Text(strings.TrimSpace(n.key + " " + n.target))
	if found {
		printer.Note("reset " + name)
	} else {
		printer.Note("nothing is recorded for " + name + "; see: retryx status")
	}
	return nil
}
