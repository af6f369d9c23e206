package state

import (
	"context"
	"errors"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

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

func TestNoFormOfALocationShowsItsPassword(t *testing.T) {
	for _, text := range []string{
		"redis://:hunter2@localhost", "rediss://me:hunter2@localhost:1/2", "redis://:hunter2/x@localhost", "redis://:1234/hunter2@localhost",
		"redis://:hunter2%zz@localhost", "redis://:hunter2@localhost?nope=1", "http://:hunter2@localhost", "redis://:1#hunter2@localhost",
	} {
		location, err := ParseLocation(text)
		if strings.Contains(location.String(), "hunter2") || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s shows as %s, with error %v", text, location, err)
		}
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

func TestCancellingEndsAReadThatHasNoTimeout(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		if conn, err := silent.Accept(); err == nil {
			defer conn.Close()
			_, _ = conn.Read(make([]byte, 1))
			cancel()
			<-t.Context().Done()
		}
	}()
	store := OpenResilient(mustLocate(t, "redis://"+silent.Addr().String()+"?read_timeout=0"), func(message string) { t.Error(message) })
	if store.Troubled(ctx) || store.Lost() {
		t.Error("a cancelled call counts against the store")
	}
}

func TestAMistakeInTheURLIsNamed(t *testing.T) {
	for rest, want := range map[string]string{"?prefx=a": "prefx", "?read_timeout=soon": "read_timeout", "/one": "database"} {
		if _, err := ParseLocation("redis://:pw@localhost" + rest); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "password") {
			t.Errorf("%s gives the error %v", rest, err)
		}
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
