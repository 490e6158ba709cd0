package tools

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

// A Catalog supplies what only Strava knows. Where there is no Strava to ask,
// its errors wrap [activity.ErrUnavailable].
type Catalog interface {
	ZoneTimes(ctx context.Context, activityID string) (activity.ZoneTimes, error)
	Comments(ctx context.Context, activityID string) (activity.List[activity.Comment], error)
	Kudos(ctx context.Context, activityID string) (activity.List[string], error)
	Photos(ctx context.Context, activityID string) (activity.List[activity.Photo], error)

	Stats(ctx context.Context) (activity.Stats, error)
	Gear(ctx context.Context, id string) (activity.Gear, error)
	Clubs(ctx context.Context) (activity.List[activity.Club], error)

	Segment(ctx context.Context, id string) (*activity.Segment, error)
	StarredSegments(ctx context.Context) (activity.List[activity.Segment], error)
	// ExploreSegments returns popular segments of a sport, Ride or Run, whose
	// [activity.Segment.Category] is at least minCategory.
	ExploreSegments(
		ctx context.Context, area activity.Area, sport activity.Sport, minCategory int,
	) (activity.List[activity.Segment], error)
	// SegmentEfforts returns the athlete's efforts, and at least those between
	// after and before, either of which may be zero.
	SegmentEfforts(
		ctx context.Context, segmentID string, after, before time.Time,
	) (activity.List[activity.Effort], error)

	Routes(ctx context.Context) (activity.List[activity.Route], error)
	Route(ctx context.Context, id string) (*activity.Route, error)
	// RouteFile returns a route in the format "gpx" or "tcx".
	RouteFile(ctx context.Context, id, format string) ([]byte, error)
}

// errNoCatalog is the answer to everything that needs a [Catalog] when there is none.
var errNoCatalog = fmt.Errorf("that needs Strava's API, so it is %w", activity.ErrUnavailable)

// fromCatalog calls a method of the catalog that takes an id.
func fromCatalog[T any](
	ctx context.Context, c *call, method func(Catalog, context.Context, string) (T, error), id string,
) (none T, _ error) {
	if c.Catalog == nil {
		return none, errNoCatalog
	}
	return method(c.Catalog, ctx, id)
}

// allFromCatalog calls a method of the catalog that takes nothing.
func allFromCatalog[T any](
	ctx context.Context, c *call, method func(Catalog, context.Context) (T, error),
) (none T, _ error) {
	if c.Catalog == nil {
		return none, errNoCatalog
	}
	return method(c.Catalog, ctx)
}

// catalogID returns the id of a segment or a route.
func catalogID(r toolkit.Ref, kind activity.Kind) (string, error) {
	id, err := r.As(kind)
	switch {
	case err != nil:
		return "", toolkit.WithCalls(err, toolkit.OpenCall(r))
	case id == "" || id == activity.Latest:
		err = fmt.Errorf("give the id of a %s, or its address on strava.com", kind)
		return "", toolkit.WithCalls(err, format.Call("list_"+string(kind)+"s"))
	}
	return id, nil
}

// catalogError adds the next call to an error of the catalog, which may be nil.
// list is the tool that finds the things that were asked about.
func catalogError(err error, list string) error {
	switch {
	case errors.Is(err, activity.ErrUnavailable):
		return toolkit.WithCalls(err, format.Call("list_activities"))
	case errors.Is(err, activity.ErrNotFound):
		return toolkit.WithCalls(err, format.Call(list))
	}
	return err
}
