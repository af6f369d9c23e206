// Command retryx runs a command, reads why it failed, and retries what is worth retrying.
package main

import (
	"os"
	// An agent names the zone of its reset time, and Windows and small containers have no list of zones.
	_ "time/tzdata"

	"retryx/cmd"
	"retryx/internal/runner"
)

func main() {
	runner.Main(func() (int, os.Signal) {
		exit := cmd.Execute(os.Args)
		return exit.Code, exit.Signal
	})
}
