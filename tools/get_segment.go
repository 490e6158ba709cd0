package tools

import (
	"context"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

type getSegmentArgs struct {
	ID     toolkit.Ref `json:"id"`
	After  string      `json:"after"`
	Before string      `json:"before"`
	Cursor string      `json:"cursor"`
}

func getSegmentTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "get_segment",
		Description: "A segment's grade, KOM, QOM and local legend, and the athlete's own efforts ranked.",
		Effect:      toolkit.Reads,
		OtherID:     true,
		Example:     format.Call("list_segments"),
	}, getSegment)
}

func getSegment(ctx context.Context, c *call, args getSegmentArgs) (toolkit.Reply, error) {
	cursor, err := toolkit.ReadCursor("get_segment", args.Cursor, &args.ID.ID, &args.After, &args.Before)
	if err != nil {
		return toolkit.Reply{}, err
	}
	id, err := catalogID(args.ID, activity.KindSegment)
	if err != nil {
		return toolkit.Reply{}, err
	}
	p, err := c.period(ctx, logbook.PeriodArgs{After: args.After, Before: args.Before})
	if err != nil {
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("get_segment", "id", id))
	}
	s, err := fromCatalog(ctx, c, Catalog.Segment, id)
	if err != nil {
		return toolkit.Reply{}, catalogError(err, "list_segments")
	}
	style := render.Style{Style: c.style(ctx, s.Sport)}
	heading := listing.SegmentHeading(s)
	facts := format.Lines(heading, listing.SegmentFacts(s, style))
	heads := []string{format.Lines(facts, "Profile: "+toolkit.FeaturesCall(activity.KindSegment, s.ID)), facts}
	if args.Cursor != "" {
		heads = []string{heading}
	}
	fetch := func(after, before time.Time) (activity.List[activity.Effort], error) {
		return c.Catalog.SegmentEfforts(ctx, s.ID, after, before)
	}
	efforts := listing.RankedEfforts(s, p, style, fetch)
	efforts.From = cursor.Offset
	efforts.Next = func(offset int) string {
		return toolkit.Cursor{Offset: offset, Args: []string{s.ID, p.Args().After, p.Args().Before}}.Next("get_segment")
	}
	later := func([]string) string { return "your efforts: " + efforts.Next(0) }
	return toolkit.Reply{Text: render.FitParts(c.Budget, heads, []render.Part{efforts}, later)}, nil
}
