package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const refused = "curl: (7) Failed to connect to example.com port 443: Connection refused"

// world is a host and the clients that call it.
type world struct {
	// answer gives the stderr of a request for a path, which is its nth, at a time.
	answer  func(path string, nth int, at time.Duration) string
	clients []client
}

type client struct {
	arrives, takes time.Duration
	retries        int
	path           string
	flags          []string
	// jitter is the same on every draw, so that both modes have one schedule.
	jitter float64
}

type visit struct {
	outcome Outcome
	times   []time.Duration
}

// randomWorld has an outage, and paths that are broken, limited, or fail their first requests.
func randomWorld(random *rand.Rand, clients int) world {
	upTo := func(most time.Duration) time.Duration { return time.Duration(random.Int64N(int64(most))) }
	scale := []time.Duration{300 * time.Millisecond, 5 * time.Second, time.Minute}[random.IntN(3)]
	outageEnds, brokenEnds, limitEnds, flaky := upTo(scale), upTo(4*scale), upTo(2*scale), random.IntN(5)
	outage := []string{unavailable, refused}[random.IntN(2)]
	limited := fmt.Sprint("HTTP/1.1 429 Too Many Requests\nRetry-After: ", 1+random.IntN(90))
	w := world{answer: func(path string, nth int, at time.Duration) string {
		switch {
		case at < outageEnds:
			return outage
		case path == "/dead", path == "/broken" && at < brokenEnds, strings.HasPrefix(path, "/flaky") && nth <= flaky:
			return unavailable
		case path == "/limited" && at < limitEnds:
			return limited
		}
		return ""
	}}
	for i := range clients {
		c := client{arrives: upTo(10 * time.Second), retries: random.IntN(12), jitter: random.Float64()}
		c.takes = []time.Duration{0, upTo(time.Second)}[random.IntN(2)]
		c.path = []string{"/sound", "/dead", "/broken", "/limited", fmt.Sprint("/flaky", i)}[random.IntN(5)]
		c.flags = []string{fmt.Sprint("max-retries=", c.retries), fmt.Sprint("delay=", 50*time.Millisecond+upTo(time.Second)), "max-delay=8"}
		if random.IntN(4) == 0 {
			c.flags = append(c.flags, fmt.Sprint("deadline=", time.Second+upTo(20*time.Second)))
		}
		w.clients = append(w.clients, c)
	}
	return w
}

// play runs every client at its time or, with inTurn, each after the one before.
func (w world) play(t *testing.T, mode string, inTurn bool) []visit {
	t.Helper()
	visits := make([]visit, len(w.clients))
	synctest.Test(t, func(t *testing.T) {
		began, store := time.Now(), newStore()
		var running sync.WaitGroup
		for i, c := range w.clients {
			running.Go(func() {
				time.Sleep(c.arrives - time.Since(began))
				fake := &fakeRunner{path: c.path, takes: c.takes}
				reached := 0
				fake.answer = func([]string) string {
					answer := w.answer(c.path, reached+1, time.Since(began))
					if answer != refused {
						reached++
					}
					return answer
				}
				outcome := fake.run(t.Context(), store, func() float64 { return c.jitter }, append(c.flags, "breaker="+mode)...)
				visits[i] = visit{outcome, fake.times}
			})
			if inTurn {
				running.Wait()
			}
		}
		running.Wait()
	})
	return visits
}

func TestShareNeverCostsASuccessNorAddsAnAttempt(t *testing.T) {
	saved := 0
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := randomWorld(random, 2+random.IntN(25))
		off := w.play(t, "off", false)
		for i, got := range w.play(t, "share", false) {
			if len(got.times) == 0 || got.times[0] != 0 || len(got.times) > w.clients[i].retries+1 {
				t.Fatalf("seed %d, client %d ran at %v with %d retries", seed, i, got.times, w.clients[i].retries)
			}
			if off[i].outcome.Kind == OutcomeSuccess && got.outcome.Kind != OutcomeSuccess {
				t.Fatalf("seed %d, %+v gave up after %v, but succeeds without the breaker, at %v", seed, w.clients[i], got.times, off[i].times)
			}
			saved += len(off[i].times) - len(got.times)
		}
	}
	if saved <= 0 {
		t.Errorf("%d calls were saved", saved)
	}
}

func TestShareLeavesALoneInvocationAlone(t *testing.T) {
	for seed := range uint64(60) {
		w := randomWorld(rand.New(rand.NewPCG(seed, 2)), 6)
		off := w.play(t, "off", true)
		for i, got := range w.play(t, "share", true) {
			if !slices.Equal(got.times, off[i].times) {
				t.Fatalf("seed %d, client %d ran at %v, and without the breaker at %v", seed, i, got.times, off[i].times)
			}
		}
	}
}

func TestShareWakesThoseThatSkipped(t *testing.T) {
	const outage = 12 * time.Second
	w := world{answer: func(_ string, _ int, at time.Duration) string {
		if at < outage {
			return unavailable
		}
		return ""
	}}
	for i := range 40 {
		w.clients = append(w.clients, client{
			arrives: time.Duration(i) * time.Millisecond, jitter: float64(i) / 40, flags: []string{"max-retries=12", "delay=200ms", "max-delay=8"},
		})
	}
	total := func(mode string) (retries int, waited time.Duration) {
		for i, got := range w.play(t, mode, false) {
			if got.outcome.Kind != OutcomeSuccess {
				t.Fatalf("client %d: %+v", i, got.outcome)
			}
			retries, waited = retries+len(got.times)-2, waited+got.times[len(got.times)-1]-outage
		}
		return retries, waited
	}
	retries, waited := total("share")
	if retriesOff, waitedOff := total("off"); 8*retries > retriesOff || 2*waited > waitedOff {
		t.Errorf("%d failed retries and %v of waiting, against %d and %v without the breaker", retries, waited, retriesOff, waitedOff)
	}
}
