package logbook

import (
	"context"

	"github.com/mcp-strava/mcp-strava/activity"
)

// OneAtATime is the [Recordings] of a source that knows no faster way than to
// be asked for each. It keeps nothing between calls.
type OneAtATime func(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error)

// Locate implements [Recordings].
func (open OneAtATime) Locate(_ context.Context, listed []*activity.Activity, _ bool) ([]Location, error) {
	locations := make([]Location, len(listed))
	for i, a := range listed {
		if !a.Manual {
			locations[i] = open.At(a.ID)
		}
	}
	return locations, nil
}

// At returns the location of one activity.
func (open OneAtATime) At(id string) Location {
	return Location{Read: func(ctx context.Context, use func(*activity.Recording)) error {
		rec, err := open(ctx, activity.KindActivity, id)
		if err == nil {
			use(rec)
		}
		return err
	}}
}

// Memory implements [Recordings].
func (OneAtATime) Memory(context.Context, string) *Memory { return NewMemory() }

// AwaitIndex implements [Recordings].
func (OneAtATime) AwaitIndex(context.Context) {}
