package source

import (
	"context"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// An index is what a back end of files can do beyond [Backend], since its files
// change under it and it may not have read them all yet.
type index interface {
	// Latest returns the id of the newest activity, or fails if that is not sure.
	Latest(ctx context.Context) (string, error)
	// Version changes whenever the files of an activity do.
	Version(ctx context.Context, id string) string
	// Twin returns the id of its own record of an activity, or "".
	Twin(ctx context.Context, a *activity.Activity) string
	// Digests returns by id the digests that it has of the listed activities.
	Digests(ctx context.Context, listed []*activity.Activity) (map[string][]byte, error)
}

// A local back end answers quickly, so only its decoded recordings are cached.
type local struct {
	Backend
	cache *cache
	name  string
}

func (l local) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	key := l.name + "/" + string(kind) + "/" + id
	if x, ok := l.Backend.(index); ok {
		key += "/" + x.Version(ctx, id)
	}
	return fetch(ctx, l.cache, key, func(ctx context.Context) (*activity.Recording, keep, error) {
		rec, err := l.Backend.Recording(ctx, kind, id)
		if err != nil {
			return nil, keep{}, err
		}
		return rec, keep{5 * time.Minute, rec.Set.Bytes() + activityBytes(rec.Activity)}, nil
	})
}
