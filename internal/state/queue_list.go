package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// Listing is the queue's items in running order, without their input.
type Listing struct {
	Items []Item
	// Unreadable counts the files that were reported and left out.
	Unreadable int
}

// Live lists the items that still have to run.
func (q *Queue) Live(ctx context.Context) (Listing, error) {
	listing, err := q.list(ctx, liveSuffix)
	listing.Items = slices.DeleteFunc(listing.Items, func(item Item) bool { return !item.Live() })
	return listing, err
}

// All lists finished items too.
func (q *Queue) All(ctx context.Context) (Listing, error) {
	return q.list(ctx, liveSuffix, finishedSuffix)
}

func (q *Queue) list(ctx context.Context, suffixes ...string) (Listing, error) {
	var listing Listing
	// An item that finishes during the listing can be met under both its names.
	seen := map[ItemID]bool{}
	for _, suffix := range suffixes {
		ids, err := q.ids(suffix)
		if err != nil {
			return listing, err
		}
		for _, id := range ids {
			switch item, err := q.read(id, suffix); {
			case seen[id] || errors.Is(err, fs.ErrNotExist):
			case err != nil:
				listing.Unreadable++
				q.reportUnreadable(ctx, id, suffix, err)
			default:
				item.Input, seen[id] = nil, true
				listing.Items = append(listing.Items, item)
			}
		}
	}
	slices.SortFunc(listing.Items, func(a, b Item) int { return cmp.Or(a.Compare(b.Progress), cmp.Compare(a.ID, b.ID)) })
	return listing, nil
}

// reportUnreadable sets a damaged item aside. Any other unreadable one stays where it is.
func (q *Queue) reportUnreadable(ctx context.Context, id ItemID, suffix string, err error) {
	if errors.Is(err, errCorrupt) {
		err = q.locked(ctx, func() error {
			_, _, err := q.readOrSetAside(id, suffix)
			return err
		})
	}
	if err != nil {
		q.warn(fmt.Sprintf("queue item %s is left alone: %v", id, err))
	}
}

// Remove drops items as they were listed, and returns how many it dropped. An
// item that has been added anew since it finished is not the one listed, and stays.
func (q *Queue) Remove(ctx context.Context, items []Item) (removed int, err error) {
	if len(items) == 0 {
		return 0, nil
	}
	err = q.locked(ctx, func() error {
		for _, item := range items {
			for _, suffix := range []string{liveSuffix, finishedSuffix} {
				if current, err := q.read(item.ID, suffix); err != nil || !current.AddedAt.Equal(item.AddedAt) {
					continue
				}
				if err := removeFile(q.path(item.ID, suffix)); err != nil {
					return err
				}
				removed++
			}
		}
		return nil
	})
	return removed, err
}
