package state

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"retryx/internal/policy"
	"retryx/internal/testkit"
)

func newQueue(t *testing.T) *Queue {
	t.Helper()
	queue, err := OpenQueue(mustLocate(t, filepath.Join(t.TempDir(), "state.json")), func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	return queue
}

func readyItem(argv ...string) Item {
	return NewItem(argv, "/", nil, nil, policy.NewProgress(5, 0, policy.LastFailure{}, currentTime()))
}

func mustAdd(t *testing.T, queue *Queue, argv ...string) Item {
	t.Helper()
	item, err := queue.Add(t.Context(), readyItem(argv...))
	if err != nil {
		t.Fatal(err)
	}
	return item
}

func TestAnyArgumentsComeBackByteForByte(t *testing.T) {
	queue := newQueue(t)
	testkit.Property(t, func(r *rapid.T) {
		argv := rapid.SliceOfN(rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }), 1, 4).Draw(r, "argv")
		got, err := queue.read(mustAdd(t, queue, argv...).ID, liveSuffix)
		if err != nil || !slices.Equal(got.Command(), argv) {
			r.Fatalf("came back as %q, with error %v", got.Command(), err)
		}
	})
}

func TestAnItemIsClaimedOnceAndNotRevivedAfterRemoval(t *testing.T) {
	queue := newQueue(t)
	item := mustAdd(t, queue, "job")
	first, err := queue.Claim(t.Context(), item)
	if second, _ := queue.Claim(t.Context(), item); first == nil || second != nil {
		t.Fatalf("the claims are %v and %v, with error %v", first, second, err)
	}
	if removed, err := queue.Remove(t.Context(), []Item{item}); removed != 1 {
		t.Fatal(err)
	}
	if _, err := first.Finish(t.Context(), policy.RunResult{Ran: true, Again: true}); err != nil {
		t.Fatal(err)
	}
	if listing, _ := queue.All(t.Context()); len(listing.Items) > 0 {
		t.Errorf("the queue holds %+v", listing.Items)
	}
}

func TestAChangedCommandIsNeverRun(t *testing.T) {
	queue := newQueue(t)
	path := queue.path(mustAdd(t, queue, "rm", "-r", "build/tmp").ID, liveSuffix)
	if err := os.WriteFile(path, []byte(strings.Replace(contentOf(t, path), "build/tmp", "build", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if listing, err := queue.Live(t.Context()); len(listing.Items) > 0 || listing.Unreadable != 1 {
		t.Errorf("listed %+v, with error %v", listing, err)
	}
}

func TestAFullQueueRefusesNewWorkUntilThereIsRoom(t *testing.T) {
	queue := newQueue(t)
	first := mustAdd(t, queue, "first")
	for i := range mostLiveItems - 1 {
		if err := os.WriteFile(queue.path(ItemID(fmt.Sprint(i)), liveSuffix), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Remove(filepath.Join(queue.locks, "tally")); err != nil {
		t.Fatal(err)
	}
	if _, err := queue.Add(t.Context(), readyItem("more")); err == nil || !strings.Contains(err.Error(), "full") {
		t.Fatalf("the error is %v", err)
	}
	mustAdd(t, queue, "first")
	if _, err := queue.Remove(t.Context(), []Item{first}); err != nil {
		t.Fatal(err)
	}
	mustAdd(t, queue, "more")
	if _, err := queue.Add(t.Context(), readyItem("still more")); err == nil {
		t.Error("it took an item past the limit")
	}
}

func TestTheNextClaimLearnsThatADrainerDied(t *testing.T) {
	queue := newQueue(t)
	item := mustAdd(t, queue, "job")
	die := func(claim *Claim) error { return claim.Item.Lock.Close() }
	abandon := func(claim *Claim) error { return claim.Abandon(t.Context()) }
	finish := func(claim *Claim) (err error) {
		item.Progress, err = claim.Finish(t.Context(), policy.RunResult{Ran: true, Again: true})
		return err
	}
	for i, step := range []struct {
		interrupted bool
		end         func(*Claim) error
	}{{false, abandon}, {false, die}, {true, abandon}, {true, finish}, {false, finish}} {
		claim, err := queue.Claim(t.Context(), item)
		if claim == nil || claim.Item.Interrupted != step.interrupted {
			t.Fatalf("step %d: the claim is %+v, with error %v", i, claim, err)
		}
		if err := step.end(claim); err != nil {
			t.Fatal(err)
		}
	}
}
