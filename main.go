// Command retryx runs a command, reads why it failed, and retries what is worth retrying.
package main

import (
	"os"

	"retryx/cmd"
	"retryx/internal/runner"
)

func main() {
	runner.Main(func() (int, os.Signal) {
		exit := cmd.Execute(os.Args)
		return exit.Code, exit.Signal
	})
}
