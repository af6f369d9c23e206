//go:build unix

// Not for Windows: these tests run redis-server, which has no build for it.

package state

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"retryx/internal/policy"
	"retryx/internal/testkit"
)

func TestRedisKeepsToItsPrefixAndEverythingExpires(t *testing.T) {
	server := testkit.StartRedis(t, "--requirepass", "p/w")
	raw := redis.NewClient(&redis.Options{Addr: server.Addr, Password: "p/w"})
	defer raw.Close()
	ours := mustOpen(t, mustLocate(t, "redis://:p%2Fw@"+server.Addr+"?prefix=a*:"))
	theirs := mustOpen(t, mustLocate(t, "redis://:p%2Fw@"+server.Addr+"?prefix=ab:"))
	update(t, ours, Scope{Key: "k", Target: "t"}, fail(true))
	update(t, theirs, Scope{Key: "k", Target: "t"}, fail(true))
	if err := ours.Clear(t.Context()); err != nil {
		t.Fatal(err)
	}
	keys := raw.Keys(t.Context(), "*").Val()
	for _, key := range keys {
		if !strings.HasPrefix(key, "ab:") || raw.TTL(t.Context(), key).Val() <= 0 {
			t.Errorf("%s has the life %v", key, raw.TTL(t.Context(), key).Val())
		}
	}
	if len(keys) != 4 {
		t.Errorf("the keys are %v", keys)
	}
}

func TestRedisSetsAsideCorruptRecordsAndLeavesNewerOnes(t *testing.T) {
	server := testkit.StartRedis(t)
	raw := redis.NewClient(&redis.Options{Addr: server.Addr})
	defer raw.Close()
	raw.MSet(t.Context(), "retryx:budget:bad", "garbage", "retryx:budget:new", `{"version":9}`)
	warnings := 0
	store := Open(mustLocate(t, server.URL()), func(string) { warnings++ })
	defer store.Close()
	update(t, store, Scope{Key: "bad"}, fail(false))
	if kept := raw.Get(t.Context(), "retryx:corrupt:budget:bad").Val(); kept != "garbage" || warnings != 1 {
		t.Errorf("kept %q, with %d warnings", kept, warnings)
	}
	err := store.Update(t.Context(), Scope{Key: "new"}, fail(false))
	if kept := raw.Get(t.Context(), "retryx:budget:new").Val(); kept != `{"version":9}` || !errors.As(err, new(newerError)) {
		t.Errorf("kept %q, with error %v", kept, err)
	}
}

func TestALoneNameInTheURLIsThePassword(t *testing.T) {
	server := testkit.StartRedis(t, "--requirepass", "p/w")
	update(t, mustOpen(t, mustLocate(t, "redis://p%2Fw@"+server.Addr)), Scope{Key: "k"}, fail(false))
}

func TestTheURLsTimeoutsAreKept(t *testing.T) {
	server := testkit.StartRedis(t)
	store := newRedisStore(mustLocate(t, server.URL()+"?dial_timeout=0&read_timeout=7s"), nil)
	defer store.Close()
	update(t, store, Scope{Key: "k"}, fail(false))
	if got := store.client.Options(); got.DialTimeout != noTimeout || got.ReadTimeout != 7*time.Second || got.WriteTimeout != redisTimeout {
		t.Errorf("the timeouts are %v, %v and %v", got.DialTimeout, got.ReadTimeout, got.WriteTimeout)
	}
}

func TestARefusedWriteShowsItsCause(t *testing.T) {
	closed, err := testkit.FreeAddr()
	if err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"OOM": {"--maxmemory", "1"}, "READONLY": {"--replicaof", "127.0.0.1", strconv.Itoa(closed.Port)},
	} {
		store := mustOpen(t, mustLocate(t, testkit.StartRedis(t, args...).URL()))
		if err := store.Update(t.Context(), Scope{Key: "k"}, fail(false)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

func TestOnlyTheNewestHashedKeysAreKept(t *testing.T) {
	store := mustOpen(t, mustLocate(t, testkit.StartRedis(t).URL()))
	local := newMemoryStore()
	for _, each := range []Store{store, local} {
		update(t, each, Scope{Key: "named"}, fail(false))
		for i := range mostHashedKeys + 5 {
			update(t, each, Scope{Key: policy.Key(fmt.Sprint(i)), Target: policy.TargetName(fmt.Sprint(i))}, fail(true))
		}
	}
	// The file prunes as it writes.
	local.all.prune(currentTime())
	for _, all := range []Snapshot{snapshot(t, store), local.all} {
		if len(all.Budgets) != mostHashedKeys+1 || !all.Budgets["4"].IsZero() || all.Budgets["5"].IsZero() || all.Budgets["named"].IsZero() {
			t.Errorf("%d keys are left, and not the right ones", len(all.Budgets))
		}
	}
	if _, oldest := local.all.Targets["4"]; oldest || len(local.all.Targets) != mostFailures {
		t.Errorf("%d history records are left", len(local.all.Targets))
	}
}
