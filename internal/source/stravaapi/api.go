package stravaapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// How long Strava's answers are reused.
const (
	listTTL      = time.Minute // a new upload shows this soon
	detailTTL    = 5 * time.Minute
	profileTTL   = 15 * time.Minute
	recordingTTL = time.Hour
	failureTTL   = 30 * time.Second
)

// An API is Strava as one athlete, cached.
type API struct {
	client *strava.Client
	cache  *cache.Cache
	store  *store.Store // may be nil
	prefix string       // of cache keys; it names the sign-in
}

// ask returns a small answer of Strava's, cached under key for ttl. Errors are
// not cached.
func ask[T any](
	ctx context.Context, a *API, key string, ttl time.Duration, load func(context.Context) (T, error),
) (T, error) {
	const usualBytes = 64 << 10
	return cache.Fetch(ctx, a.cache, a.prefix+key, func(ctx context.Context) (T, cache.Keep, error) {
		value, err := load(ctx)
		if err != nil {
			return value, cache.Keep{}, err
		}
		return value, cache.Keep{TTL: ttl, Bytes: usualBytes}, nil
	})
}

// profile is ask for what every tool call needs but can do without: a failure
// is cached too, so that it does not cost each call a request.
func profile[T any](ctx context.Context, a *API, key string, load func(context.Context) (T, error)) (T, error) {
	return cache.Fetch(ctx, a.cache, a.prefix+key, func(ctx context.Context) (T, cache.Keep, error) {
		value, err := load(ctx)
		if err != nil && !errors.Is(err, strava.ErrScope) { // a scope changes only with the sign-in
			return value, cache.Keep{TTL: failureTTL}, err
		}
		return value, cache.Keep{TTL: profileTTL}, err
	})
}

// Athlete returns who is signed in.
func (a *API) Athlete(ctx context.Context) (*activity.Athlete, error) {
	return profile(ctx, a, "athlete", a.client.Athlete)
}

// Zones returns the zones that the athlete set on Strava.
func (a *API) Zones(ctx context.Context) (activity.Zones, error) {
	return profile(ctx, a, "zones", a.client.Zones)
}

// List returns the activities that f selects, newest first.
func (a *API) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	key := fmt.Sprintf("%slist/%d/%d/%q/%q/%d", a.prefix, f.After.Unix(), f.Before.Unix(), f.Sport, f.Search, f.Limit)
	list, err := cache.Fetch(ctx, a.cache, key, func(ctx context.Context) (activity.Listing, cache.Keep, error) {
		list, err := a.client.List(ctx, f)
		if err != nil {
			return list, cache.Keep{}, err
		}
		k := cache.Keep{TTL: listTTL}
		for _, act := range list.Activities {
			k.Bytes += cache.ActivityBytes(act)
		}
		return list, k, nil
	})
	// Callers sort and append, and the cached listing is shared.
	list.Activities, list.Warnings = slices.Clone(list.Activities), slices.Clone(list.Warnings)
	findings := a.findings(ctx)
	for i, listed := range list.Activities {
		list.Activities[i] = checked(listed, findings)
	}
	return list, err
}

// Activity returns an activity in detail.
func (a *API) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	stated, err := a.describe(ctx, activity.KindActivity, id)
	if err != nil {
		return nil, err
	}
	return checked(stated, a.findings(ctx)), nil
}

func (a *API) describe(ctx context.Context, kind activity.Kind, id string) (*activity.Activity, error) {
	return ask(ctx, a, string(kind)+"/"+id+"/detail", detailTTL, func(ctx context.Context) (*activity.Activity, error) {
		return a.client.Describe(ctx, kind, id)
	})
}

// Reading reports whether an activity's samples have been fetched and are still in memory.
func (a *API) Reading(id string) bool { return a.cache.Has(a.recordingKey(activity.KindActivity, id)) }

func (a *API) recordingKey(kind activity.Kind, id string) string {
	return a.prefix + string(kind) + "/" + id + "/recording"
}

// Recording asks for the streams and the detail at once.
func (a *API) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	fetch := func(ctx context.Context) (*activity.Recording, cache.Keep, error) {
		rec := &activity.Recording{}
		var detail sync.WaitGroup
		detail.Go(func() { rec.Activity, rec.DetailErr = a.describe(ctx, kind, id) })
		samples, err := a.client.Streams(ctx, kind, id)
		detail.Wait()
		if rec.DetailErr != nil {
			rec.Activity = &activity.Activity{ID: id}
			if kind != activity.KindActivity {
				rec.Activity.Kind = kind
			}
		}
		if samples.Sent < samples.Recorded {
			rec.Activity = thinned(*rec.Activity, samples)
		}
		if err == nil {
			err = a.load(ctx, rec, kind, samples.Data)
		}
		if errors.Is(err, activity.ErrNotFound) || errors.Is(err, streams.ErrEmpty) {
			err = noRecording(kind, rec)
		}
		if err != nil {
			return nil, cache.Keep{}, err
		}
		if kind == activity.KindEffort && rec.Set.At(streams.Distance, 0) > 0 {
			effort := *rec.Activity
			effort.Warnings = []string{"The effort's positions count from the start of its activity."}
			rec.Activity = &effort
		}
		k := cache.Keep{TTL: recordingTTL, Bytes: rec.Set.Bytes() + cache.ActivityBytes(rec.Activity)}
		if rec.DetailErr != nil && !errors.Is(rec.DetailErr, activity.ErrUnavailable) {
			k.TTL = failureTTL
		}
		return rec, k, nil
	}
	return cache.Fetch(ctx, a.cache, a.recordingKey(kind, id), fetch)
}

// load gives a recording its samples. Those of an activity are cleaned.
func (a *API) load(ctx context.Context, rec *activity.Recording, kind activity.Kind, d streams.Data) (err error) {
	d.Gait = rec.Activity.Sport.Gait()
	if kind != activity.KindActivity {
		rec.Set, err = streams.New(d)
		return err
	}
	cleaned, err := a.cleaned(ctx, rec.Activity, d)
	if err == nil {
		rec.Activity, rec.Set = cleaned.Activity, cleaned.Set
	}
	return err
}

// noRecording explains why Strava has no streams for something.
func noRecording(kind activity.Kind, rec *activity.Recording) error {
	id := rec.Activity.ID
	switch {
	case rec.DetailErr != nil:
		return rec.DetailErr
	case kind != activity.KindActivity:
		return activity.Explain(activity.ErrNoRecording, "Strava has no recording of %s %s.", kind, id)
	case rec.Activity.Manual:
		return activity.Explain(activity.ErrNoRecording,
			"Activity %s was entered by hand, so it has no recording, only totals.", id)
	}
	return activity.Explain(activity.ErrNoRecording,
		"Strava has no recording of activity %s, only totals. A fresh upload may still be processing.", id)
}

// thinned returns the activity as it applies to streams that Strava reduced.
func thinned(a activity.Activity, samples strava.Samples) *activity.Activity {
	a.Laps = slices.Clone(a.Laps)
	for i := range a.Laps {
		a.Laps[i].Span = streams.Span{} // they count the samples of the full recording
	}
	a.Warnings = append(slices.Clone(a.Warnings), fmt.Sprintf(
		"Strava sent only %s of the %s recorded samples, so short peaks may be missing.",
		units.Count(samples.Sent), units.Count(samples.Recorded)))
	return &a
}
