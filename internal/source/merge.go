package source

import (
	"context"
	"errors"

	"github.com/mcp-strava/mcp-strava/activity"
)

// merge returns the back end for an athlete with both files and a sign-in.
func merge(files Backend, remote *api) Backend { return merged{remote, files} }

// merged takes from the files the samples that they have, and the rest from Strava.
type merged struct {
	*api
	files Backend
}

func (m merged) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	rec, err := m.files.Recording(ctx, kind, id)
	if errors.Is(err, activity.ErrNotFound) || errors.Is(err, activity.ErrUnavailable) {
		return m.api.Recording(ctx, kind, id)
	}
	return rec, err
}
