// Package notify has the Go runtime hand over signals. That starts three threads
// and waits on one of them for each signal, which takes longer than all else that
// a run does before its command starts. So a run begins it while the program's
// other packages are still being initialised.
//
// Go initialises this package that early only while it imports neither strings
// nor unicode, even indirectly.
package notify

import (
	"os"
	"os/signal"
	"slices"
	"sync"
)

// Start returns the signals that retryx gets, and a channel that is closed once
// they are caught. One that retryx was started ignoring, as under nohup, stays ignored.
var Start = sync.OnceValues(func() (<-chan os.Signal, <-chan struct{}) {
	incoming, ready := make(chan os.Signal, 16), make(chan struct{})
	go func() {
		signal.Notify(incoming, slices.DeleteFunc(caught(), signal.Ignored)...)
		close(ready)
	}()
	return incoming, ready
})

func init() { //nolint:gochecknoinits // Its only purpose is to be early.
	if IsEarly(os.Args) {
		Start()
	}
}

// IsEarly reports whether a command line is that of a run. It leaves out a shim's
// `npm run`, which would lose a signal when it becomes the tool.
func IsEarly(argv []string) bool {
	const name = "retryx"
	return len(argv) > 1 && argv[0][max(0, len(argv[0])-len(name)):] == name && (argv[1] == "run" || argv[1] == "--")
}
