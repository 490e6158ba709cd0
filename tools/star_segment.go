package tools

import (
	"context"
	"errors"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/strava"
)

func starSegmentTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "star_segment",
		Description: "Star (favourite) or unstar a Strava segment.",
		Effect:      toolkit.AddsOnStrava,
		OtherID:     true,
		Example:     format.Call("list_segments"),
	}, starSegment)
}

type starArgs struct {
	ID      toolkit.Ref `json:"id" required:"true"`
	Starred *bool       `json:"starred" help:"false unstars"`
}

func starSegment(ctx context.Context, c *call, args starArgs) (toolkit.Reply, error) {
	id, err := args.ID.As(activity.KindSegment)
	if err != nil {
		return toolkit.Reply{}, err
	}
	if c.Writer == nil {
		return toolkit.Reply{}, errNoWriter
	}
	starred := args.Starred == nil || *args.Starred
	name, err := c.Writer.Star(ctx, id, starred)
	switch {
	case errors.Is(err, activity.ErrNotFound):
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("list_segments"))
	case errors.Is(err, strava.ErrUnknownOutcome):
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("star_segment", "id", id, "starred", starred))
	case err != nil:
		return toolkit.Reply{}, err
	}
	done := "✅ Unstarred"
	if starred {
		done = "⭐ Starred"
	}
	return toolkit.Reply{Text: format.Lines(
		done+" on Strava: segment "+id+", "+format.Name(name),
		"To undo: "+format.Call("star_segment", "id", id, "starred", !starred),
	)}, nil
}
