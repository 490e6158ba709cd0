package tools

import (
	"cmp"
	"context"
	"errors"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render/samples"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/pager"
)

func getStreamsTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "get_streams",
		Description: "Second-by-second data: heart rate, power, pace, speed, cadence, elevation, GPS. " +
			"For an overview use mode=features; for one number, query_streams; for coaching, analyze_activity. " +
			"auto: all rows if they fit, else options. features: statistics, trends, spikes, dropouts, laps, splits. " +
			"summary: a small model reads every sample to answer prompt; one per request, " +
			"and never a [FULFILLED] one again (paging and collecting are not repeats). " +
			"page: raw rows, for short ranges. Do not mention markers to the user.",
		Effect:  toolkit.Reads,
		Example: format.Call("get_streams", "id", "latest", "mode", "features"),
	}, getStreams)
}

func getStreams(ctx context.Context, c *call, args samples.Args) (toolkit.Reply, error) {
	if args.Cursor != "" {
		return followCursor(ctx, c, args)
	}
	if args.ID.ID == "" {
		err := errors.New("give an id, or the cursor of a page")
		return toolkit.Reply{}, toolkit.WithCalls(err, getStreamsTool().Example, format.Call("list_activities"))
	}
	r, err := c.openStreams(ctx, args)
	if err != nil {
		return toolkit.Reply{}, err
	}
	return r.Reply(ctx)
}

func (c *call) openStreams(ctx context.Context, args samples.Args) (samples.Request, error) {
	kind := cmp.Or(activity.Kind(args.Kind), args.ID.Kind, activity.KindActivity)
	s, err := c.open(ctx, kind, args.ID, args.RangeArgs)
	if err != nil {
		return samples.Request{}, err
	}
	return samples.NewRequest(s, kind, args, samples.Env{
		Budget:        c.Budget,
		Total:         c.total,
		Lowered:       c.maxTokens,
		ContextTokens: c.ContextTokens,
		Summaries:     c.summaries(),
	})
}

// followCursor opens the reading that a cursor names.
func followCursor(ctx context.Context, c *call, args samples.Args) (toolkit.Reply, error) {
	named := cmp.Or(args.ID.ID, activity.Latest)
	cursor, err := pager.ParseCursor(args.Cursor)
	if err != nil || args.ID.UnmarshalText([]byte(cursor.ID)) != nil || c.limit(cursor.MaxTokens) != nil {
		again := format.Call("get_streams", "id", named, "kind", args.Kind, "mode", "page", "page", 1)
		return toolkit.Reply{}, toolkit.WithCalls(pager.ErrCursor, again)
	}
	args.Kind = string(cursor.Kind)
	r, err := c.openStreams(ctx, args)
	if err != nil {
		return toolkit.Reply{}, err
	}
	return r.Follow(cursor, named != activity.Latest && named != args.ID.ID)
}
