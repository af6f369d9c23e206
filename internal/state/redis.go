package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"retryx/internal/location"
)

const (
	// redisTimeout bounds each step, unless the URL says otherwise. A run stops using
	// a store after its first error, so this is also all that a dead Redis costs.
	redisTimeout = 750 * time.Millisecond
	noTimeout    = 365 * 24 * time.Hour
	// contentionLimit ends a transaction that keeps conflicting with others.
	contentionLimit = 20 * time.Second
	// longestPause is long enough for hundreds of writers to stop conflicting.
	longestPause = 2 * time.Second
	scanBatch    = 1000
)

// redisStore keeps each record under its own key, with optimistic transactions.
type redisStore struct {
	client *redis.Client
	keys   redisKeys
	warn   func(string)
}

func newRedisStore(at location.Location, warn func(string)) *redisStore {
	logging.Disable()
	options := *at.Redis
	for _, timeout := range []*time.Duration{&options.DialTimeout, &options.ReadTimeout, &options.WriteTimeout} {
		// The library reads a URL's 0 as negative, for no limit, which its dialer takes as already expired.
		if *timeout = cmp.Or(*timeout, redisTimeout); *timeout < 0 {
			*timeout = noTimeout
		}
	}
	// The library's own retries would multiply the timeout, and could repeat a write.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.Protocol, options.DisableIdentity, options.PoolSize = 2, true, 1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return &redisStore{client: redis.NewClient(&options), keys: redisKeys(at.Prefix), warn: warn}
}

func (s *redisStore) Update(ctx context.Context, scope Scope, change Change) error {
	records, err := s.read(ctx, s.client, scope)
	if needed, err := needsWrite(scope, change, records, err); !needed {
		return err
	}
	giveUp := time.Now().Add(contentionLimit)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		err := s.client.Watch(ctx, func(tx *redis.Tx) error { return s.transact(ctx, tx, scope, change) }, s.keys.of(scope)...)
		if !errors.Is(err, redis.TxFailedErr) || time.Now().After(giveUp) {
			return err
		}
		select {
		case <-time.After(rand.N(pause)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (s *redisStore) transact(ctx context.Context, tx *redis.Tx, scope Scope, change Change) error {
	before, err := s.read(ctx, tx, scope)
	if damaged, ok := errors.AsType[unusableRecordError](err); ok && errors.Is(damaged, errCorrupt) {
		return s.setAside(ctx, tx, damaged)
	} else if err != nil {
		return err
	}
	after, changed := before.apply(change)
	if !changed && !scope.MustWrite {
		return nil
	}
	var surplus *redis.StringSliceCmd
	if err := commit(ctx, tx, func(pipe redis.Pipeliner) error {
		err := errors.Join(s.keys.putBudget(ctx, pipe, scope.Key, after.Budget), s.keys.putTarget(ctx, pipe, scope.Target, after.Target))
		surplus = s.keys.takeSurplus(ctx, pipe)
		return err
	}); err != nil || len(surplus.Val()) == 0 {
		return err
	}
	return tx.Del(ctx, s.keys.budgets(surplus.Val())...).Err()
}

// commit runs commands as one transaction. If Redis refuses one of them, for OOM
// or READONLY say, the error is that refusal and not EXEC's bare EXECABORT.
func commit(ctx context.Context, on redis.Cmdable, queue func(redis.Pipeliner) error) error {
	commands, err := on.TxPipelined(ctx, queue)
	for _, command := range commands {
		if cause := command.Err(); cause != nil && !redis.IsExecAbortError(cause) {
			return cause
		}
	}
	return err
}

func (s *redisStore) read(ctx context.Context, from redis.Cmdable, scope Scope) (Records, error) {
	all := newSnapshot()
	err := s.readInto(ctx, from, all, s.keys.of(scope))
	return all.get(scope), err
}

// readInto adds every readable record under keys to all, and returns what was wrong with the others.
func (s *redisStore) readInto(ctx context.Context, from redis.Cmdable, all Snapshot, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	values, err := from.MGet(ctx, keys...).Result()
	for i, value := range values {
		if text, present := value.(string); present {
			err = errors.Join(err, s.keys.decode(all, keys[i], text))
		}
	}
	return err
}

// setAside renames a damaged record, and asks for the transaction to start again.
func (s *redisStore) setAside(ctx context.Context, tx *redis.Tx, damaged unusableRecordError) error {
	aside := s.keys.aside(damaged.key)
	if err := commit(ctx, tx, func(pipe redis.Pipeliner) error {
		pipe.Rename(ctx, damaged.key, aside)
		pipe.Expire(ctx, aside, indexLife)
		return nil
	}); err != nil {
		return err
	}
	s.warn(fmt.Sprintf("%v; it is kept as %s, and counting starts afresh", damaged, aside))
	return redis.TxFailedErr
}

func (s *redisStore) Troubled(ctx context.Context) (bool, error) {
	count, err := s.client.ZCount(ctx, s.keys.troubled(), score(currentTime()), "+inf").Result()
	return count > 0, err
}

func (s *redisStore) Snapshot(ctx context.Context) (Snapshot, error) {
	all := newSnapshot()
	err := s.eachBatch(ctx, func(keys []string) error {
		err := s.readInto(ctx, s.client, all, keys)
		if errors.Is(err, errCorrupt) || errors.As(err, new(newerError)) {
			s.warn("left out: " + err.Error())
			return nil
		}
		return err
	})
	return all, err
}

func (s *redisStore) Clear(ctx context.Context) error {
	err := s.eachBatch(ctx, func(keys []string) error {
		if err := s.readInto(ctx, s.client, newSnapshot(), keys); errors.As(err, new(newerError)) {
			return err
		}
		return s.client.Del(ctx, keys...).Err()
	})
	if err != nil {
		return err
	}
	return s.client.Del(ctx, s.keys.troubled(), s.keys.hashed()).Err()
}

// eachBatch visits the keys of all records under the prefix, and no others.
func (s *redisStore) eachBatch(ctx context.Context, visit func(keys []string) error) error {
	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
	for _, start := range []string{s.keys.budget(""), s.keys.target("")} {
		for cursor, first := uint64(0), true; first || cursor != 0; first = false {
			keys, next, err := s.client.Scan(ctx, cursor, literal.Replace(start)+"*", scanBatch).Result()
			if err == nil && len(keys) > 0 {
				err = visit(keys)
			}
			if err != nil {
				return err
			}
			cursor = next
		}
	}
	return nil
}

func (s *redisStore) History() History {
	return History{redisSegments{s.client, string(s.keys) + "history"}, s.warn}
}

func (s *redisStore) Close() error { return s.client.Close() }

func score(moment time.Time) string { return strconv.FormatInt(moment.UnixMilli(), 10) }
