package stravaapi

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
	"github.com/mcp-strava/mcp-strava/internal/store"
)

// Locate fills in the empty locations of Strava's own activities. Between them
// they spend no more requests than one call may. Samples stay in memory only.
func (a *API) Locate(db *store.Store, listed []*activity.Activity, laps bool, locations []logbook.Location) {
	r := &reader{API: a, db: db, laps: laps}
	for i, act := range listed {
		if locations[i].Read != nil || act.Origin != activity.FromStrava || act.Manual {
			continue
		}
		read := func(ctx context.Context, use func(*activity.Recording)) error {
			rec, err := r.recording(ctx, act)
			if err == nil {
				use(rec)
			}
			return err
		}
		locations[i] = logbook.Location{Version: a.prefix + digestStamp(act), Costly: !r.inMemory(act), Read: read}
	}
}

// A reader fetches the recordings of one call.
type reader struct {
	*API
	db     *store.Store
	laps   bool
	spent  atomic.Int64
	failed atomic.Pointer[error] // after a failure nothing more is asked
}

func (r *reader) samplesKey(listed *activity.Activity) string {
	return r.prefix + string(activity.KindActivity) + "/" + listed.ID + "/samples/" + digestStamp(listed)
}

func (r *reader) inMemory(listed *activity.Activity) bool {
	return r.Reading(listed.ID) || !r.laps && r.cache.Has(r.samplesKey(listed))
}

func (r *reader) recording(ctx context.Context, listed *activity.Activity) (rec *activity.Recording, err error) {
	if !r.inMemory(listed) {
		if err := r.spend(); err != nil {
			return nil, err
		}
	}
	if r.laps || r.Reading(listed.ID) {
		rec, err = r.Recording(ctx, activity.KindActivity, listed.ID)
	} else {
		rec, err = r.samples(ctx, listed)
	}
	if err != nil && !errors.Is(err, activity.ErrNoRecording) {
		r.failed.CompareAndSwap(nil, &err)
	}
	return rec, err
}

// spend counts one more recording, unless the call may not fetch another.
func (r *reader) spend() error {
	if err := r.failed.Load(); err != nil {
		return *err
	}
	if allowed, why := r.digestAllowance(costlyAtOnce); allowed < costlyAtOnce {
		return errors.New(why)
	}
	if r.spent.Add(1) > maxDigestReads {
		return errCallSpent
	}
	return nil
}

// costlyAtOnce is how many requests may be under way that the rate limit has yet to show.
const costlyAtOnce = 4

var errCallSpent = activity.Explain(activity.ErrUnavailable,
	"One call reads %d recordings from Strava, the newest first: call again to read more.", maxDigestReads)

// samples fetches one recording, in one request since the listing describes it,
// and keeps its digest for other questions.
func (r *reader) samples(ctx context.Context, listed *activity.Activity) (*activity.Recording, error) {
	fetch := func(ctx context.Context) (*activity.Recording, cache.Keep, error) {
		rec, err := r.listedSamples(ctx, listed)
		switch {
		case err != nil:
			return nil, cache.Keep{}, err
		case rec == nil:
			return nil, cache.Keep{TTL: failureTTL}, activity.ErrNoRecording
		}
		r.keepDigest(ctx, r.db, listed, logbook.Encode(rec))
		return rec, cache.Keep{TTL: recordingTTL, Bytes: rec.Set.Bytes()}, nil
	}
	rec, err := cache.Fetch(ctx, r.cache, r.samplesKey(listed), fetch)
	if err != nil {
		return nil, err
	}
	if listed.Sampled == nil { // it was listed before cleaning had found anything
		listed = checked(listed, r.findings(ctx))
	}
	return &activity.Recording{Activity: listed, Set: rec.Set}, nil
}
