package source

import (
	"context"
	"errors"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
)

// An index is what a back end of files can do beyond [Backend], since its files
// change under it and it may not have read them all yet.
type index interface {
	// Latest returns the id of the newest activity, or fails if that is not sure.
	Latest(ctx context.Context) (string, error)
	// Version changes whenever the files of an activity do.
	Version(ctx context.Context, id string) string
	// Between returns the activities that start between two times. It waits only for files that nothing else dates.
	Between(ctx context.Context, after, before time.Time) []*activity.Activity
	// Apart reports whether an activity overlaps no other that is known so far.
	Apart(id string) bool
	// AddFacts gives the members that it holds their facts, unless they have samples elsewhere.
	AddFacts(members []outing.Member)
	// Digests returns by id the digests that it has of the listed activities.
	Digests(ctx context.Context, listed []*activity.Activity) (map[string][]byte, error)
}

// samplesKept is how long samples that were decoded, merged or cropped stay in memory.
const samplesKept = 5 * time.Minute

// A local back end answers quickly, so only its decoded recordings are cached.
type local struct {
	Backend
	cache *cache.Cache
	name  string
}

func (l local) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	key := l.name + "/" + string(kind) + "/" + id
	if x, ok := l.Backend.(index); ok {
		key += "/" + x.Version(ctx, id)
	}
	return cache.Fetch(ctx, l.cache, key, func(ctx context.Context) (*activity.Recording, cache.Keep, error) {
		rec, err := l.Backend.Recording(ctx, kind, id)
		if err != nil {
			return nil, cache.Keep{}, err
		}
		return rec, cache.Keep{TTL: samplesKept, Bytes: rec.Set.Bytes() + cache.ActivityBytes(rec.Activity)}, nil
	})
}

// around returns the activities that may be of one outing with a.
func (l local) around(ctx context.Context, a *activity.Activity) []*activity.Activity {
	if a.Start.IsZero() {
		return nil
	}
	lasted := time.Duration(a.ElapsedTime.Or(0)) * time.Second
	after, before := a.Start.Add(-reach), a.Start.Add(reach+max(0, lasted))
	if x, ok := l.Backend.(index); ok {
		return x.Between(ctx, after, before)
	}
	list, _ := l.List(ctx, activity.Filter{After: after, Before: before}) // a listing says so if it fails
	return list.Activities
}

// digests returns by id the digests of the listed activities. Without an index
// they are made from the recordings, which the demo has at hand.
func (l local) digests(ctx context.Context, listed []*activity.Activity) (map[string][]byte, error) {
	if x, ok := l.Backend.(index); ok {
		return x.Digests(ctx, listed)
	}
	digests := make(map[string][]byte, len(listed))
	for _, a := range listed {
		digest := func(ctx context.Context) ([]byte, cache.Keep, error) {
			rec, err := l.Backend.Recording(ctx, activity.KindActivity, a.ID)
			if err != nil {
				return nil, cache.Keep{}, err
			}
			return logbook.Encode(rec), cache.Keep{TTL: time.Hour}, nil
		}
		data, err := cache.Fetch(ctx, l.cache, l.name+"/digest/"+a.ID, digest)
		if err != nil && !errors.Is(err, activity.ErrNoRecording) {
			return nil, err
		}
		digests[a.ID] = data
	}
	return digests, nil
}
