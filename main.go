// Command retryx runs a command, reads why it failed, and retries what is worth retrying.
package main

import (
	"os"

	"retryx/cmd"
	"retryx/internal/runner"
)

func main() {
	exit := cmd.Execute(os.Args[1:])
	if exit.Signal != nil {
		runner.Die(exit.Signal)
	}
	os.Exit(exit.Code)
}
