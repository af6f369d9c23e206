package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"retryx/internal/history"
)

// The history is a log in segments, each named after its day in UTC. Writers append
// to the day's open segment without a lock. The one that fills it renames it, and
// drops the oldest segments.
const (
	openSuffix  = ".open"
	segmentSize = 256 << 10
	// HistoryBound is the most that a history holds.
	HistoryBound = 32 << 20
	// prunedSize leaves room for a month of days that each fill no segment.
	prunedSize = HistoryBound - 32*segmentSize
)

type segment struct {
	name string
	size int64
}

// segmentStore is where a history is kept.
type segmentStore interface {
	// append adds to a segment as one step, and returns the size that this gave it.
	append(ctx context.Context, name string, record []byte) (int64, error)
	list(ctx context.Context) ([]segment, error)
	// read returns "" for a segment that is gone.
	read(ctx context.Context, name string) (string, error)
	rename(ctx context.Context, from, to string) error
	remove(ctx context.Context, name string) error
}

// History is the record of past runs. The zero value keeps none.
type History struct {
	segments segmentStore
	warn     func(string)
}

// Record adds a run.
func (h History) Record(ctx context.Context, run history.Run) error {
	if h.segments == nil {
		return nil
	}
	day, record := dayOf(run.At), encodeRun(run)
	size, err := h.segments.append(ctx, day+openSuffix, record)
	if err != nil || size/segmentSize == (size-int64(len(record)))/segmentSize {
		return err
	}
	err = h.segments.rename(ctx, day+openSuffix, day+"."+strconv.FormatInt(currentTime().UnixNano(), 10))
	return errors.Join(err, h.prune(ctx, prunedSize))
}

// Each visits the runs of the period that ends now, in no set order.
// Records that cannot be read cost one warning in all.
func (h History) Each(ctx context.Context, period time.Duration, visit func(history.Run)) error {
	since := currentTime().Add(-min(period, history.Retention))
	segments, err := h.newestFirst(ctx)
	var skipped skippedRecords
	for _, segment := range segments {
		if segment.name < dayOf(since) {
			break
		}
		content, err := h.segments.read(ctx, segment.name)
		if err != nil {
			return err
		}
		for line := range strings.SplitSeq(content, "\n") {
			if line = strings.TrimSuffix(line, "\r"); line == "" {
				continue
			}
			if run, err := decodeRun(line); err != nil {
				skipped = skippedRecords{skipped.count + 1, segment.name, err}
			} else if !run.At.Before(since) {
				visit(run)
			}
		}
	}
	if skipped.count > 0 {
		h.warn(skipped.String())
	}
	return err
}

// skippedRecords is a count, and the place and fault of the last one.
type skippedRecords struct {
	count   int
	segment string
	fault   error
}

func (s skippedRecords) String() string {
	fault := "damaged"
	if !errors.Is(s.fault, errCorrupt) {
		fault = s.fault.Error()
	}
	if s.count == 1 {
		return fmt.Sprintf("a record of the history is skipped, in %s: it is %s", s.segment, fault)
	}
	return fmt.Sprintf("%d records of the history are skipped; the last, in %s, is %s", s.count, s.segment, fault)
}

// Covers reports whether run has the scope's key and target, where those are set.
func (s Scope) Covers(run history.Run) bool {
	return (s.Key == "" || s.Key == run.Key) && (s.Target == "" || s.Target == run.Target)
}

// Size returns how many bytes of records are kept.
func (h History) Size(ctx context.Context) (total int64, err error) {
	segments, err := h.newestFirst(ctx)
	for _, segment := range segments {
		total += segment.size
	}
	return total, err
}

// Clear forgets every run.
func (h History) Clear(ctx context.Context) error { return h.prune(ctx, -1) }

// prune drops the segments that have expired, and the oldest beyond size.
func (h History) prune(ctx context.Context, size int64) error {
	segments, err := h.newestFirst(ctx)
	oldest := dayOf(currentTime().Add(-history.Retention))
	for _, segment := range segments {
		if size -= segment.size; size < 0 || segment.name < oldest {
			err = cmp.Or(err, h.segments.remove(ctx, segment.name))
		}
	}
	return err
}

func (h History) newestFirst(ctx context.Context) ([]segment, error) {
	if h.segments == nil {
		return nil, nil
	}
	segments, err := h.segments.list(ctx)
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(b.name, a.name) })
	return segments, err
}

func dayOf(moment time.Time) string { return moment.UTC().Format(time.DateOnly) }

// dayOfSegment returns the start of a segment's day, or false if name is no segment's.
func dayOfSegment(name string) (time.Time, bool) {
	date, serial, _ := strings.Cut(strings.Replace(name, openSuffix, ".0", 1), ".")
	day, err := time.Parse(time.DateOnly, date)
	return day, err == nil && serial != "" && strings.Trim(serial, "0123456789") == ""
}
