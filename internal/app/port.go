package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/runner"
)

const portScheme = "tcp://"

// portOf returns the address of `retryx wait tcp://HOST:PORT`.
func portOf(job engine.Job) (address string, isPort bool) {
	address, isPort = strings.CutPrefix(job.Argv[0], portScheme)
	return strings.TrimSuffix(address, "/"), isPort && job.Config.Mode() == config.Wait
}

// CheckPort refuses a wait for an address that could never be reached.
func CheckPort(job engine.Job) error {
	address, isPort := portOf(job)
	host, port, _ := net.SplitHostPort(address)
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case !isPort && strings.Contains(job.Argv[0], "://"):
		return errors.New("only tcp://HOST:PORT is polled directly; for a URL, give a command, as in: retryx wait -- curl -fsS URL")
	case !isPort && len(job.Argv) == 1 && err == nil && filepath.Base(address) == address:
		return fmt.Errorf("to wait for a port, write tcp://%s", address)
	case !isPort:
		return nil
	case host == "" || err != nil || number == 0:
		return fmt.Errorf("%q is not tcp://HOST:PORT", job.Argv[0])
	case len(job.Argv) > 1:
		return fmt.Errorf("unexpected argument %q after the address", job.Argv[1])
	case len(job.Config.Base().Expect) > 0 || job.Config.Base().Extract != "":
		return errors.New("--expect or --extract needs a command, as a port gives no output")
	}
	return nil
}

// dialer makes each attempt a connection.
type dialer struct {
	engine.Runner
	address string
}

func (d dialer) Run(ctx context.Context, attempt runner.Attempt) runner.Result {
	// The kernel would go on for minutes with a host that drops the packets.
	const longest = 3 * time.Second
	connection, err := (&net.Dialer{Timeout: min(cmp.Or(attempt.Timeout, longest), longest)}).DialContext(ctx, "tcp", d.address)
	switch {
	case err == nil:
		connection.Close()
		return runner.Result{}
	case ctx.Err() != nil:
		return runner.Result{Ending: runner.Interrupted}
	case attempt.Timeout < longest && errors.Is(err, context.DeadlineExceeded):
		return runner.Result{Ending: runner.TimedOut}
	default:
		return runner.Result{ExitCode: 1, Stderr: []byte(err.Error())}
	}
}
