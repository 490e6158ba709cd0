package source

import (
	"context"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// A local back end answers quickly, so only its decoded recordings are cached.
type local struct {
	Backend
	cache *cache
	name  string
}

func (l local) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	return fetch(ctx, l.cache, l.name+"/"+string(kind)+"/"+id, func(ctx context.Context) (*activity.Recording, keep, error) {
		rec, err := l.Backend.Recording(ctx, kind, id)
		if err != nil {
			return nil, keep{}, err
		}
		return rec, keep{5 * time.Minute, rec.Set.Bytes() + activityBytes(rec.Activity)}, nil
	})
}
