package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"retryx/internal/app"
	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/ui"
)

type classifyOptions struct {
	exitCode   int
	stdoutPath string
	asJSON     bool
}

func (a *cli) newClassify() *cobra.Command {
	var options classifyOptions
	classify := &cobra.Command{
		Use:   "classify [flags] [-- CMD [ARG...]]",
		Short: "Judge a failure whose stderr comes on stdin, as run would",
		Example: `  echo 'curl: (22) The requested URL returned error: 503' | retryx classify
  retryx classify --json --exit-code 128 -- git push < push.log`,
		Long: "CMD is not run: it tells which tool failed. The exit code is 0 if the failure\nwould be retried, and 1 if not.",
		RunE: func(c *cobra.Command, args []string) error { return a.classify(c, args, options) },
	}
	flags := classify.Flags()
	flags.SetInterspersed(false)
	flags.IntVar(&options.exitCode, "exit-code", 1, "the command's exit code `N`")
	flags.StringVar(&options.stdoutPath, "stdout", "", "a `FILE` that holds the command's stdout")
	flags.BoolVar(&options.asJSON, "json", false, "print JSON")
	a.bind(flags, decidesRetry)
	return classify
}

func decidesRetry(option config.Option) bool {
	return option.Group == config.GroupCommand || option.Group == config.GroupSelect ||
		named(config.MaxRetryAfter, config.Target, config.MalformedRetries, config.AssumeIdempotent, config.EscalateTemp)(option)
}

func (a *cli) classify(c *cobra.Command, args []string, options classifyOptions) error {
	resolver, err := a.load(decidesRetry)
	if err != nil {
		return err
	}
	if options.exitCode < 0 {
		return usageError(c, errors.New("--exit-code is negative"))
	}
	var stdout io.Reader = strings.NewReader("")
	if options.stdoutPath != "" {
		file, err := os.Open(options.stdoutPath)
		if err != nil {
			return fmt.Errorf("--stdout: %w", err)
		}
		defer file.Close()
		stdout = file
	}
	settings := resolver.Base()
	if len(args) == 0 {
		args = settings.Command
	}
	if ui.IsTerminal(os.Stdin) {
		app.NewPrinter(os.Stderr, settings).Note("paste the error output, then press Ctrl-D")
	}
	explanation, err := engine.Explain(c.Context(), engine.Job{Argv: args, Dir: app.WorkingDir(), Config: resolver}, options.exitCode, stdout, os.Stdin)
	if err != nil {
		return err
	}
	if explanation.Stops() {
		a.exit.Code = 1
	}
	return app.StdoutScreen(settings).ShowExplanation(explanation, options.asJSON)
}
