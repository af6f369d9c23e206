package state

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"retryx/internal/history"
)

// redisSegments keeps each segment as a string. The open ones are found by their
// day and the others in a set, so that no run has to scan a shared server.
type redisSegments struct {
	client *redis.Client
	// index is the set's key, and the start of each segment's.
	index string
}

func (r redisSegments) key(name string) string { return r.index + ":" + name }

// append takes one round trip.
func (r redisSegments) append(ctx context.Context, name string, record []byte) (int64, error) {
	day, _ := dayOfSegment(name)
	var size *redis.IntCmd
	err := commit(ctx, r.client, func(pipe redis.Pipeliner) error {
		size = pipe.Append(ctx, r.key(name), string(record))
		return pipe.Expire(ctx, r.key(name), time.Until(day.Add(history.Day+history.Retention))).Err()
	})
	return size.Val(), err
}

func (r redisSegments) list(ctx context.Context) ([]segment, error) {
	names, err := r.client.SMembers(ctx, r.index).Result()
	if err != nil {
		return nil, err
	}
	// Another machine's clock may be in tomorrow already.
	for age := -history.Day; age <= history.Retention; age += history.Day {
		names = append(names, dayOf(currentTime().Add(-age))+openSuffix)
	}
	pipe, sizes := r.client.Pipeline(), make([]*redis.IntCmd, len(names))
	for i, name := range names {
		sizes[i] = pipe.StrLen(ctx, r.key(name))
	}
	_, err = pipe.Exec(ctx)
	var segments []segment
	for i, name := range names {
		// An expired segment stays listed, so that pruning takes it out of the set.
		if size := sizes[i].Val(); size > 0 || !strings.HasSuffix(name, openSuffix) {
			segments = append(segments, segment{name, size})
		}
	}
	return segments, err
}

func (r redisSegments) read(ctx context.Context, name string) (string, error) {
	content, err := r.client.Get(ctx, r.key(name)).Result()
	if errors.Is(err, redis.Nil) {
		return "", nil
	}
	return content, err
}

func (r redisSegments) rename(ctx context.Context, from, to string) error {
	return commit(ctx, r.client, func(pipe redis.Pipeliner) error {
		pipe.Rename(ctx, r.key(from), r.key(to))
		pipe.SAdd(ctx, r.index, to)
		return pipe.Expire(ctx, r.index, history.Day+history.Retention).Err()
	})
}

// remove uses no transaction, since Redis refuses those when it is out of memory.
func (r redisSegments) remove(ctx context.Context, name string) error {
	pipe := r.client.Pipeline()
	pipe.Del(ctx, r.key(name))
	pipe.SRem(ctx, r.index, name)
	_, err := pipe.Exec(ctx)
	return err
}
