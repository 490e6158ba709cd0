package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/source/stravaapi"
)

// merged is the back ends of one call, in order. Names and totals come from the
// first that has an activity, and samples from a local one wherever it has them.
// Each stands in when those before it fail.
type merged struct {
	strava *stravaapi.API // first, as its words are the newest; nil without a sign-in
	local  []local
}

// all returns the back ends in order.
func (m merged) all() (all []Backend) {
	if m.strava != nil {
		all = append(all, m.strava)
	}
	for _, l := range m.local {
		all = append(all, l)
	}
	return all
}

// holding leaves Strava out if only a file can have the id.
func (m merged) holding(id string) merged {
	if track.OwnID(id) && len(m.local) > 0 {
		m.strava = nil
	}
	return m
}

// either returns the better of two errors: one that says more than "not found",
// and otherwise the first.
func either(first, second error) error {
	if first == nil || errors.Is(first, activity.ErrNotFound) && !errors.Is(second, activity.ErrNotFound) {
		return second
	}
	return first
}

func (m merged) Athlete(ctx context.Context) (*activity.Athlete, error) {
	var failed error
	for _, b := range m.all() {
		athlete, err := b.Athlete(ctx)
		if err == nil && (failed == nil || athlete.ID != "") {
			return athlete, nil
		}
		failed = cmp.Or(failed, err)
	}
	return nil, failed
}

func (m merged) Zones(ctx context.Context) (activity.Zones, error) { return m.all()[0].Zones(ctx) }

func (m merged) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	var stravaErr, localErr error
	if m.holding(id).strava != nil {
		a, err := m.strava.Activity(ctx, id)
		if err == nil {
			return a, nil
		}
		stravaErr = err
	}
	for _, l := range m.local {
		a, err := l.Activity(ctx, id)
		switch {
		case err != nil:
			localErr = either(localErr, err)
		case stravaErr == nil:
			return a, nil
		default:
			stale := *a
			warning := "This is from your files, since Strava did not answer with it. " + quote.Sentence(stravaErr.Error())
			stale.Warnings = append(slices.Clip(a.Warnings), warning)
			return &stale, nil
		}
	}
	return nil, cmp.Or(stravaErr, localErr)
}

func (m merged) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	if kind != activity.KindActivity {
		return m.all()[0].Recording(ctx, kind, id)
	}
	var localErr error
	for _, l := range m.local {
		rec, err := l.Recording(ctx, kind, id)
		if err == nil {
			return rec, nil
		}
		localErr = either(localErr, err)
	}
	if m.holding(id).strava == nil {
		return nil, localErr
	}
	for _, l := range m.local {
		if rec := m.twin(ctx, l, id); rec != nil {
			return rec, nil
		}
	}
	rec, err := m.strava.Recording(ctx, kind, id)
	if err != nil && errors.Is(localErr, activity.ErrNoRecording) {
		err = either(err, localErr)
	}
	return rec, err
}

// twin returns Strava's activity with the samples of a loose file of the same
// outing, or nil. It costs the request for the detail, which is needed anyway.
func (m merged) twin(ctx context.Context, l local, id string) *activity.Recording {
	x, indexed := l.Backend.(index)
	// An activity that is being read from Strava stays so, or its pages would shift.
	if !indexed || m.strava.Reading(id) {
		return nil
	}
	detail, err := m.strava.Activity(ctx, id)
	if err != nil {
		return nil
	}
	own := x.Twin(ctx, detail)
	if own == "" {
		return nil
	}
	rec, err := l.Recording(ctx, activity.KindActivity, own)
	if err != nil || rec.Set.Gait() != detail.Sport.Gait() {
		return nil
	}
	a, file := *detail, rec.Activity
	a.Start, a.Laps = file.Start.In(detail.Start.Location()), file.Laps
	a.Thresholds, a.Zones = file.Thresholds, file.Zones
	a.Warnings = slices.Concat(a.Warnings, file.Warnings)
	return &activity.Recording{Activity: &a, Set: rec.Set}
}

// resolve returns id, or for [activity.Latest] the id of the newest activity. It
// fails unless every back end is sure of its newest: the others alone would
// name an old one with confidence.
func (m merged) resolve(ctx context.Context, id string) (string, error) {
	if id != activity.Latest {
		return id, nil
	}
	alone := len(m.all()) == 1
	if m.strava != nil && !alone {
		if _, err := m.strava.List(ctx, activity.Filter{Limit: 1}); err != nil {
			return "", fmt.Errorf("the latest activity is not known without Strava, "+
				"though list_activities still shows those of your files: %w", err)
		}
	}
	for _, l := range m.local {
		x, indexed := l.Backend.(index)
		if !indexed {
			continue
		}
		if id, err := x.Latest(ctx); alone || errors.Is(err, track.ErrIndexing) {
			return id, err
		}
	}
	list, err := m.List(ctx, activity.Filter{Limit: 1})
	switch {
	case err != nil:
		return "", err
	case len(list.Activities) > 0:
		return list.Activities[0].ID, nil
	case list.Incomplete != "":
		return "", activity.Explain(activity.ErrNotFound, "The latest activity is not known yet. %s", list.Incomplete)
	}
	return "", activity.Explain(activity.ErrNotFound, "There is no latest activity: there are no activities at all yet.")
}
