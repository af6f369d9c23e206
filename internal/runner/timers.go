package runner

import "time"

const (
	// An idle timeout is counted in this many checks, unless that makes them
	// further apart than longestIdleCheck.
	idleChecks        = 20
	longestIdleCheck  = 100 * time.Millisecond
	terminalCheckRate = 25 * time.Millisecond
	// probeDelay spares a brief command on a terminal the start of a second process.
	probeDelay = 3 * time.Millisecond
)

// timers are those of a running command. One that is not needed is nil.
type timers struct {
	timeout, idleCheck, probeStart, terminalCheck <-chan time.Time

	tickers                    []*time.Ticker
	idleLimit, idleStep, quiet time.Duration
}

func startTimers(attempt Attempt, started time.Time, sharesGroup, onTerminal bool) *timers {
	t := &timers{}
	if sharesGroup {
		t.probeStart = time.After(probeDelay - time.Since(started))
	}
	if attempt.Timeout > 0 {
		t.timeout = time.After(attempt.Timeout - time.Since(started))
	}
	if attempt.IdleTimeout > 0 {
		t.idleLimit = attempt.IdleTimeout
		t.idleStep = min(max(t.idleLimit/idleChecks, time.Millisecond), longestIdleCheck)
		t.idleCheck = t.every(t.idleStep)
	}
	if onTerminal {
		t.terminalCheck = t.every(terminalCheckRate)
	}
	return t
}

func (t *timers) every(period time.Duration) <-chan time.Time {
	ticker := time.NewTicker(period)
	t.tickers = append(t.tickers, ticker)
	return ticker.C
}

// wentIdle records one check. Counting checks, and not reading the time, leaves
// out whatever time the job spent suspended by Ctrl-Z.
func (t *timers) wentIdle(active bool) bool {
	t.quiet += t.idleStep
	if active {
		t.quiet = 0
	}
	return t.quiet >= t.idleLimit
}

func (t *timers) stop() {
	for _, ticker := range t.tickers {
		ticker.Stop()
	}
}
