package state

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"retryx/internal/policy"
)

// indexLife outlasts every record that an index lists.
const indexLife = 48 * time.Hour

// redisKeys is the prefix of all of retryx's keys, and knows what is kept under each.
type redisKeys string

type redisBudget struct {
	header
	policy.Budget
}

type redisTarget struct {
	header
	policy.Target
}

// unusableRecordError is a record that is corrupt, or from a newer version.
type unusableRecordError struct {
	key   string
	cause error
}

func (d unusableRecordError) Error() string {
	return fmt.Sprintf("the record %s is %v", d.key, d.cause)
}
func (d unusableRecordError) Unwrap() error { return d.cause }

func (k redisKeys) budget(key policy.Key) string { return string(k) + "budget:" + string(key) }

func (k redisKeys) target(name policy.TargetName) string { return string(k) + "target:" + string(name) }

func (k redisKeys) aside(key string) string {
	return string(k) + "corrupt:" + strings.TrimPrefix(key, string(k))
}

// troubled is a sorted set of targets, by when they will count as healthy.
func (k redisKeys) troubled() string { return string(k) + "troubled" }

// hashed is a sorted set of hashed keys, by their last failure.
func (k redisKeys) hashed() string { return string(k) + "hashed" }

func (k redisKeys) of(scope Scope) []string {
	var keys []string
	if scope.Key != "" {
		keys = append(keys, k.budget(scope.Key))
	}
	if scope.Target != "" {
		keys = append(keys, k.target(scope.Target))
	}
	return keys
}

func (k redisKeys) budgets(names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = k.budget(policy.Key(name))
	}
	return keys
}

// decode adds the record stored under key to all.
func (k redisKeys) decode(all Snapshot, key, text string) error {
	if name, isBudget := strings.CutPrefix(key, k.budget("")); isBudget {
		record, err := decodeVersioned[redisBudget]([]byte(text))
		if err != nil {
			return unusableRecordError{key, err}
		}
		all.Budgets[policy.Key(name)] = record.Budget
		return nil
	}
	record, err := decodeVersioned[redisTarget]([]byte(text))
	if err != nil {
		return unusableRecordError{key, err}
	}
	all.Targets[policy.TargetName(strings.TrimPrefix(key, k.target("")))] = record.Target
	return nil
}

func (k redisKeys) putBudget(ctx context.Context, pipe redis.Pipeliner, key policy.Key, budget policy.Budget) error {
	if key == "" {
		return nil
	}
	var failedAt time.Time
	if budget.Hashed && !budget.Held {
		failedAt = budget.FailedAt
	}
	putIndex(ctx, pipe, k.hashed(), string(key), failedAt)
	if budget.IsZero() {
		return pipe.Del(ctx, k.budget(key)).Err()
	}
	return putRecord(ctx, pipe, k.budget(key), redisBudget{header{formatVersion}, budget}, budget.Expiry())
}

func (k redisKeys) putTarget(ctx context.Context, pipe redis.Pipeliner, name policy.TargetName, target policy.Target) error {
	if name == "" {
		return nil
	}
	pipe.ZRemRangeByScore(ctx, k.troubled(), "-inf", score(currentTime()))
	putIndex(ctx, pipe, k.troubled(), string(name), target.TroubledUntil())
	if target.IsZero() {
		return pipe.Del(ctx, k.target(name)).Err()
	}
	return putRecord(ctx, pipe, k.target(name), redisTarget{header{formatVersion}, target}, target.Expiry())
}

// takeSurplus removes the oldest hashed keys beyond the limit from their index, and returns them.
func (k redisKeys) takeSurplus(ctx context.Context, pipe redis.Pipeliner) *redis.StringSliceCmd {
	surplus := pipe.ZRange(ctx, k.hashed(), 0, -mostHashedKeys-1)
	pipe.ZRemRangeByRank(ctx, k.hashed(), 0, -mostHashedKeys-1)
	return surplus
}

// putIndex files member under moment, or removes it for the zero time.
func putIndex(ctx context.Context, pipe redis.Pipeliner, index, member string, moment time.Time) {
	if moment.IsZero() {
		pipe.ZRem(ctx, index, member)
		return
	}
	pipe.ZAdd(ctx, index, redis.Z{Score: float64(moment.UnixMicro()) / 1000, Member: member})
	pipe.Expire(ctx, index, indexLife)
}

// putRecord stores a record until expiry, or for good if that is zero. The life
// is sent as a length, so the server's clock need not agree with this one.
func putRecord[Record redisBudget | redisTarget](ctx context.Context, pipe redis.Pipeliner, key string, record Record, expiry time.Time) error {
	content, err := json.Marshal(record)
	if err != nil {
		return err
	}
	var life time.Duration
	if !expiry.IsZero() {
		life = max(time.Until(expiry), time.Second)
	}
	return pipe.Set(ctx, key, content, life).Err()
}
