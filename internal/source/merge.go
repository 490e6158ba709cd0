package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/source/stravaapi"
)

// merged is the back ends of one call, in order, and the one place where their
// activities become outings and are corrected. Under one id, names and totals come
// from the first that has it, and samples from a local one wherever it has them.
// Each stands in when those before it fail.
type merged struct {
	strava *stravaapi.API // first, as its words are the newest; nil without a sign-in
	local  []local
	demo   bool

	corrections profile.Corrections
	cache       *cache.Cache
	seen        *seenOutings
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

// ownActivity returns an activity in detail, as its back end has it.
func (m merged) ownActivity(ctx context.Context, id string) (*activity.Activity, error) {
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
			stale.Warnings = append(slices.Clip(a.Warnings),
				"This is from your files, since Strava did not answer with it. "+quote.Sentence(stravaErr.Error()))
			return &stale, nil
		}
	}
	return nil, cmp.Or(stravaErr, localErr)
}

// localRecording returns an activity's recording as the first local back end with samples of it has it.
func (m merged) localRecording(ctx context.Context, id string) (_ *activity.Recording, failure error) {
	for _, l := range m.local {
		rec, err := l.Recording(ctx, activity.KindActivity, id)
		if err == nil {
			return rec, nil
		}
		failure = either(failure, err)
	}
	return nil, cmp.Or(failure, activity.ErrNotFound)
}

// stravaRecording returns an activity's recording from Strava, after the local back ends have failed.
func (m merged) stravaRecording(ctx context.Context, id string, localErr error) (*activity.Recording, error) {
	rec, err := m.strava.Recording(ctx, activity.KindActivity, id)
	if err != nil && errors.Is(localErr, activity.ErrNoRecording) {
		err = either(err, localErr)
	}
	return rec, err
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
		if _, err := m.strava.List(ctx, activity.Filter{Limit: 1 + spareRows}); err != nil {
			return "", fmt.Errorf("the latest activity is not known without Strava, "+
				"though list_activities still shows those of your files: %w", err)
		}
	}
	for _, l := range m.local {
		x, indexed := l.Backend.(index)
		if !indexed {
			continue
		}
		newest, err := x.Latest(ctx)
		if err != nil && alone || errors.Is(err, track.ErrIndexing) {
			return "", err
		}
		// A listing waits for the whole index, and an export knows its newest before that.
		if alone && m.corrections[newest] == (profile.Correction{}) && x.Apart(newest) {
			return newest, nil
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
	return "", activity.Explain(activity.ErrNotFound,
		"There is no latest activity: there are no activities at all yet.")
}
