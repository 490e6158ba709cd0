package stravaapi

import (
	"context"
	"fmt"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/strava"
)

// A request asks Strava for something by an id.
type request[T any] func(c *strava.Client, ctx context.Context, id string) (T, error)

// lookUp returns something that only Strava has, cached under key. things names
// it for the error, as in [Account.strava].
func lookUp[T any](ctx context.Context, s *Account, things, key string, load request[T], id string) (none T, _ error) {
	a, err := s.strava(ctx, things)
	if err != nil {
		return none, err
	}
	return ask(ctx, a, key, listTTL, func(ctx context.Context) (T, error) { return load(a.client, ctx, id) })
}

// lookUpOwn is [lookUp] for what Strava files under the athlete's id.
func lookUpOwn[T any](ctx context.Context, s *Account, things, key string, load request[T]) (none T, _ error) {
	a, err := s.strava(ctx, things)
	if err != nil {
		return none, err
	}
	athlete, err := a.Athlete(ctx)
	if err != nil {
		return none, err
	}
	return lookUp(ctx, s, things, key, load, athlete.ID)
}

// withoutID adapts a request that takes no id to [lookUp].
func withoutID[T any](load func(*strava.Client, context.Context) (T, error)) request[T] {
	return func(c *strava.Client, ctx context.Context, _ string) (T, error) { return load(c, ctx) }
}

// ZoneTimes returns Strava's account of how long an activity spent in each zone.
func (s *Account) ZoneTimes(ctx context.Context, id string) (activity.ZoneTimes, error) {
	return lookUp(ctx, s, "Strava's own zone times", "activity/"+id+"/zones", (*strava.Client).ZoneTimes, id)
}

// Comments returns the comments on an activity.
func (s *Account) Comments(ctx context.Context, id string) (activity.List[activity.Comment], error) {
	return lookUp(ctx, s, "Comments", "activity/"+id+"/comments", (*strava.Client).Comments, id)
}

// Kudos returns who gave an activity kudos.
func (s *Account) Kudos(ctx context.Context, id string) (activity.List[string], error) {
	return lookUp(ctx, s, "Kudos", "activity/"+id+"/kudos", (*strava.Client).Kudos, id)
}

// Photos returns the photos of an activity.
func (s *Account) Photos(ctx context.Context, id string) (activity.List[activity.Photo], error) {
	return lookUp(ctx, s, "Photos", "activity/"+id+"/photos", (*strava.Client).Photos, id)
}

// Stats returns Strava's totals for the athlete.
func (s *Account) Stats(ctx context.Context) (activity.Stats, error) {
	return lookUpOwn(ctx, s, "Strava's own totals", "stats", (*strava.Client).Stats)
}

// Gear returns a bike or a pair of shoes.
func (s *Account) Gear(ctx context.Context, id string) (activity.Gear, error) {
	return lookUp(ctx, s, "Details of gear", "gear/"+id, (*strava.Client).Gear, id)
}

// Clubs returns the athlete's clubs.
func (s *Account) Clubs(ctx context.Context) (activity.List[activity.Club], error) {
	return lookUp(ctx, s, "Clubs", "clubs", withoutID((*strava.Client).Clubs), "")
}

// Segment returns a segment in detail.
func (s *Account) Segment(ctx context.Context, id string) (*activity.Segment, error) {
	return lookUp(ctx, s, "Segments", "segment/"+id+"/full", (*strava.Client).Segment, id)
}

// StarredSegments returns the segments that the athlete has starred.
func (s *Account) StarredSegments(ctx context.Context) (activity.List[activity.Segment], error) {
	return lookUp(ctx, s, "Segments", "starred", withoutID((*strava.Client).StarredSegments), "")
}

// ExploreSegments returns popular segments in an area.
func (s *Account) ExploreSegments(
	ctx context.Context, area activity.Area, sport activity.Sport, minCategory int,
) (activity.List[activity.Segment], error) {
	load := func(c *strava.Client, ctx context.Context) (activity.List[activity.Segment], error) {
		return c.ExploreSegments(ctx, area, sport, minCategory)
	}
	return lookUp(ctx, s, "Segments", fmt.Sprint("explore/", area, sport, minCategory), withoutID(load), "")
}

// SegmentEfforts returns the athlete's efforts on a segment.
func (s *Account) SegmentEfforts(
	ctx context.Context, id string, after, before time.Time,
) (activity.List[activity.Effort], error) {
	key := fmt.Sprintf("segment/%s/efforts/%d/%d", id, after.Unix(), before.Unix())
	load := func(c *strava.Client, ctx context.Context, id string) (activity.List[activity.Effort], error) {
		return c.SegmentEfforts(ctx, id, after, before)
	}
	return lookUp(ctx, s, "Segments", key, load, id)
}

// Routes returns the athlete's routes.
func (s *Account) Routes(ctx context.Context) (activity.List[activity.Route], error) {
	return lookUpOwn(ctx, s, "Routes", "routes", (*strava.Client).Routes)
}

// Route returns a route with its segments.
func (s *Account) Route(ctx context.Context, id string) (*activity.Route, error) {
	return lookUp(ctx, s, "Routes", "route/"+id+"/full", (*strava.Client).Route, id)
}

// RouteFile returns a route as GPX or TCX. It is not cached.
func (s *Account) RouteFile(ctx context.Context, id, format string) ([]byte, error) {
	a, err := s.strava(ctx, "Routes")
	if err != nil {
		return nil, err
	}
	return a.client.RouteFile(ctx, id, format)
}
