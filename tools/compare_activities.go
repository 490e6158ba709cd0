package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/compare"
	"github.com/mcp-strava/mcp-strava/internal/render/comparison"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

const maxCompared = 5

func compareActivitiesTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "compare_activities",
		Description: "Compare 2 to 5 runs or rides side by side, whole or over one range: " +
			"differences in pace, heart rate and power from the first, and where time was won or lost.",
		Effect:  toolkit.Reads,
		Example: format.Call("list_activities"),
	}, compareActivities)
}

type compareArgs struct {
	IDs []toolkit.Ref `json:"ids" required:"true"`
	toolkit.RangeArgs
}

func compareActivities(ctx context.Context, c *call, args compareArgs) (toolkit.Reply, error) {
	if len(args.IDs) < 2 || len(args.IDs) > maxCompared {
		err := fmt.Errorf("give 2 to %d ids, not %d", maxCompared, len(args.IDs))
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("list_activities"))
	}
	var entries []compare.Entry
	for _, id := range args.IDs {
		e, err := c.compareEntry(ctx, id, args.RangeArgs)
		if err != nil {
			return toolkit.Reply{}, fmt.Errorf("nothing was compared, because of id %s: %w", id.ID, err)
		}
		entries = append(entries, e)
	}
	return toolkit.Reply{Text: comparison.Text(entries, args.RangeArgs, c.Budget)}, nil
}

// compareEntry fetches one activity. One without a recording still has its totals.
func (c *call) compareEntry(ctx context.Context, id toolkit.Ref, within toolkit.RangeArgs) (compare.Entry, error) {
	s, err := c.open(ctx, activity.KindActivity, id, within)
	if !errors.Is(err, activity.ErrNoRecording) || strings.TrimSpace(within.From+within.To) != "" {
		return compare.Entry{Subject: s.Subject, Span: s.Span}, err
	}
	a, err := c.Source.Activity(ctx, id.ID)
	if err != nil {
		return compare.Entry{}, err
	}
	return compare.Entry{Subject: c.book(ctx).Subject(&activity.Recording{Activity: a}, c.style(ctx, a.Sport))}, nil
}
