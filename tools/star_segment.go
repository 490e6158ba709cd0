package tools

import (
	"context"
	"errors"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/strava"
)

func starSegmentTool() definition {
	return define(spec{
		name:        "star_segment",
		description: "Star (favourite) or unstar a Strava segment.",
		effect:      addsOnStrava,
		example:     format.Call("list_segments"),
	}, starSegment)
}

type starArgs struct {
	ID      ref   `json:"id" required:"true"`
	Starred *bool `json:"starred" help:"false unstars"`
}

func starSegment(ctx context.Context, c *call, args starArgs) (reply, error) {
	id, err := args.ID.as(activity.KindSegment)
	if err != nil {
		return reply{}, err
	}
	if c.Writer == nil {
		return reply{}, errNoWriter
	}
	starred := args.Starred == nil || *args.Starred
	name, err := c.Writer.Star(ctx, id, starred)
	switch {
	case errors.Is(err, activity.ErrNotFound):
		return reply{}, withCalls(err, format.Call("list_segments"))
	case errors.Is(err, strava.ErrUnknownOutcome):
		return reply{}, withCalls(err, format.Call("star_segment", "id", id, "starred", starred))
	case err != nil:
		return reply{}, err
	}
	done := "✅ Unstarred"
	if starred {
		done = "⭐ Starred"
	}
	return reply{text: format.Lines(
		done+" on Strava: segment "+id+", "+format.Name(name),
		"To undo: "+format.Call("star_segment", "id", id, "starred", !starred),
	)}, nil
}
