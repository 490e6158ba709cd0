package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/archive/track"
)

// merge returns the back end for an athlete with both files and a sign-in.
func merge(files local, remote *api) Backend { return merged{remote, files} }

// merged takes from the files the samples that they have, and the rest from
// Strava, whose names and totals are the newer. Either stands in when the other fails.
type merged struct {
	*api
	files local
}

// either returns the better of two errors: one that says more than "not found",
// and otherwise the first.
func either(first, second error) error {
	if errors.Is(first, activity.ErrNotFound) && !errors.Is(second, activity.ErrNotFound) {
		return second
	}
	return first
}

func (m merged) Athlete(ctx context.Context) (*activity.Athlete, error) {
	athlete, err := m.api.Athlete(ctx)
	if err != nil {
		if own, filesErr := m.files.Athlete(ctx); filesErr == nil && own.ID != "" {
			return own, nil
		}
	}
	return athlete, err
}

func (m merged) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	if track.OwnID(id) {
		return m.files.Activity(ctx, id)
	}
	a, err := m.api.Activity(ctx, id)
	if err == nil {
		return a, nil
	}
	own, filesErr := m.files.Activity(ctx, id)
	if filesErr != nil {
		return nil, err
	}
	stale := *own
	stale.Warnings = append(slices.Clip(own.Warnings), "This is from your files, since Strava did not answer with it. "+format.Sentence(err.Error()))
	return &stale, nil
}

func (m merged) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	if kind != activity.KindActivity {
		return m.api.Recording(ctx, kind, id)
	}
	rec, filesErr := m.files.Recording(ctx, kind, id)
	if filesErr == nil || track.OwnID(id) {
		return rec, filesErr
	}
	if rec := m.twin(ctx, id); rec != nil {
		return rec, nil
	}
	rec, err := m.api.Recording(ctx, kind, id)
	if err != nil && errors.Is(filesErr, activity.ErrNoRecording) {
		err = either(err, filesErr)
	}
	return rec, err
}

// twin returns Strava's activity with the samples of a loose file of the same
// outing, or nil. It costs the request for the detail, which is needed anyway.
func (m merged) twin(ctx context.Context, id string) *activity.Recording {
	x, ok := m.files.Backend.(index)
	// An activity that is being read from Strava stays so, or its pages would shift.
	if e, _ := m.cache.get(m.prefix + string(activity.KindActivity) + "/" + id + "/recording"); !ok || e != nil {
		return nil
	}
	detail, err := m.api.Activity(ctx, id)
	if err != nil {
		return nil
	}
	own := x.Twin(ctx, detail)
	if own == "" {
		return nil
	}
	rec, err := m.files.Recording(ctx, activity.KindActivity, own)
	if err != nil || rec.Set.Gait() != detail.Sport.Gait() {
		return nil
	}
	a := *detail // but for what refers to the file's samples
	a.Start, a.Laps, a.Thresholds = rec.Activity.Start.In(detail.Start.Location()), rec.Activity.Laps, rec.Activity.Thresholds
	a.Warnings = slices.Concat(a.Warnings, rec.Activity.Warnings)
	return &activity.Recording{Activity: &a, Set: rec.Set}
}

// List returns Strava's activities, and those of the files that Strava lacks.
func (m merged) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	own, filesErr := m.files.List(ctx, f)
	list, err := m.api.List(ctx, f)
	switch {
	case ctx.Err() != nil || err != nil && filesErr != nil:
		return activity.Listing{}, cmp.Or(ctx.Err(), err)
	case err != nil:
		own.Incomplete = fmt.Sprintf("Only your files were searched, so newer activities may be missing. %s %s", format.Sentence(err.Error()), own.Incomplete)
		return own, nil
	case filesErr != nil:
		list.Warnings = append(list.Warnings, "Only Strava was searched. "+format.Sentence(filesErr.Error()))
		return list, nil
	}
	list.Activities = append(list.Activities, lacking(list, own.Activities)...)
	slices.SortStableFunc(list.Activities, func(a, b *activity.Activity) int { return b.Start.Compare(a.Start) })
	if list.More = list.More || own.More; f.Limit > 0 && len(list.Activities) > f.Limit {
		list.Activities, list.More = list.Activities[:f.Limit], true
	}
	list.Incomplete = cmp.Or(list.Incomplete, own.Incomplete)
	list.Warnings = append(list.Warnings, own.Warnings...)
	return list, nil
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

// latest returns the id of the newest activity, and fails unless both sides are
// sure of theirs: the files alone would name an old one with confidence.
func (m merged) latest(ctx context.Context) (string, error) {
	if _, err := m.api.List(ctx, activity.Filter{Limit: 1}); err != nil {
		return "", fmt.Errorf("the latest activity is not known without Strava, though list_activities still shows those of your files: %w", err)
	}
	if _, err := m.files.latest(ctx); errors.Is(err, track.ErrIndexing) {
		return "", err
	}
	return newest(ctx, m)
}

func (l local) latest(ctx context.Context) (string, error) {
	if x, ok := l.Backend.(index); ok {
		return x.Latest(ctx)
	}
	return newest(ctx, l)
}
