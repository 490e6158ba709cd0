package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
)

// List returns each outing once, as the first back end that has it describes it.
func (m merged) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	var lists []activity.Listing
	var failures []error
	var stravaErr error
	for i, b := range m.all() {
		list, err := b.List(ctx, f)
		switch {
		case err == nil:
			lists = append(lists, list)
		case i == 0 && m.strava != nil:
			stravaErr = err
		default:
			failures = append(failures, err)
		}
	}
	if len(lists) == 0 || ctx.Err() != nil {
		return activity.Listing{}, cmp.Or(ctx.Err(), stravaErr, cmp.Or(failures...))
	}
	list := lists[0]
	for _, other := range lists[1:] {
		list = join(list, other, f.Limit)
	}
	if stravaErr != nil {
		list.Incomplete = fmt.Sprintf("Only your files were searched, so newer activities may be missing. %s %s",
			quote.Sentence(stravaErr.Error()), list.Incomplete)
	}
	for _, err := range failures {
		list.Warnings = append(list.Warnings, "Not all your files were searched. "+quote.Sentence(err.Error()))
	}
	return list, nil
}

// join adds to a listing the outings that only another has.
func join(list, other activity.Listing, limit int) activity.Listing {
	list.Activities = append(list.Activities, lacking(list, other.Activities)...)
	slices.SortStableFunc(list.Activities, func(a, b *activity.Activity) int { return b.Start.Compare(a.Start) })
	list.More = list.More || other.More
	if limit > 0 && len(list.Activities) > limit {
		list.Activities, list.More = list.Activities[:limit], true
	}
	if !list.KnownUntil.IsZero() && other.KnownUntil.After(list.KnownUntil) {
		list.KnownUntil = other.KnownUntil
	}
	list.Incomplete = cmp.Or(list.Incomplete, other.Incomplete)
	list.Warnings = slices.Concat(list.Warnings, other.Warnings)
	return list
}

// lacking returns the activities of own that a listing has neither by id nor as
// another record of the same outing.
func lacking(list activity.Listing, own []*activity.Activity) (extra []*activity.Activity) {
	slot := func(t time.Time) int64 { return t.Unix() / int64(track.SameStart.Seconds()) }
	ids, bySlot := map[string]bool{}, map[int64][]*activity.Activity{}
	for _, a := range list.Activities {
		ids[a.ID] = true
		bySlot[slot(a.Start)] = append(bySlot[slot(a.Start)], a)
	}
	for _, a := range own {
		at := slot(a.Start)
		near := slices.Concat(bySlot[at-1], bySlot[at], bySlot[at+1])
		if !ids[a.ID] && !slices.ContainsFunc(near, func(b *activity.Activity) bool { return track.SameOuting(a, b) }) {
			extra = append(extra, a)
		}
	}
	return extra
}
