package source

import (
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
)

// A feed is a back end whose files arrive from a service, so that it can be behind.
type feed interface {
	// Resolve returns the id that an activity is listed under, given the service's.
	Resolve(ctx context.Context, id string) (string, error)
	// Caveats says in sentences what a reply about the latest activity may lack.
	Caveats(latest *activity.Activity) []string
}

// identify returns the id under which the back ends hold what a call names.
func (m merged) identify(ctx context.Context, asked string) (string, error) {
	id, err := m.resolve(ctx, asked)
	for _, l := range m.local {
		if f, ok := l.Backend.(feed); ok && err == nil && track.ServiceID(id) {
			id, err = f.Resolve(ctx, id)
		}
	}
	return id, err
}

// withCaveats returns an activity with the feeds' caveats, if it was asked for as the latest.
func (m merged) withCaveats(asked string, a *activity.Activity) *activity.Activity {
	for _, l := range m.local {
		if f, ok := l.Backend.(feed); ok && asked == activity.Latest {
			warned := *a
			warned.Warnings = slices.Concat(f.Caveats(a), a.Warnings)
			a = &warned
		}
	}
	return a
}
