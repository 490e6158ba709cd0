package tools

import (
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render/workout"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

func analyzeActivityTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "analyze_activity",
		Description: "Coach's analysis of one workout: intervals and repeats (no laps needed), fade, " +
			"climbs and hills (VAM), time in heart rate and power zones, best efforts (power curve, fastest km), " +
			"pacing, negative split, grade-adjusted pace, cardiac drift, normalized power, IF, TSS, TRIMP. " +
			"Omit aspects for all that apply.",
		Effect:  toolkit.Reads,
		Example: format.Call("analyze_activity", "id", "latest", "aspects", []string{"intervals", "zones"}),
	}, analyzeActivity)
}

type analyzeArgs struct {
	ID      toolkit.Ref `json:"id" required:"true" help:"As in query_streams"`
	Aspects []string    `json:"aspects" enum:"intervals,climbs,zones,best_efforts,pacing,decoupling,load,durability,plan"`
	Target  string      `json:"target" help:"The plan: 3x12min@95-100%, 6x1km@3:50"`
	toolkit.RangeArgs
	toolkit.ThresholdArgs
}

func analyzeActivity(ctx context.Context, c *call, args analyzeArgs) (toolkit.Reply, error) {
	if err := c.override(ctx, args.ThresholdArgs); err != nil {
		again := format.Call("analyze_activity", "id", args.ID.ID, "aspects", args.Aspects)
		return toolkit.Reply{}, toolkit.WithCalls(err, again)
	}
	s, err := c.open(ctx, activity.KindActivity, args.ID, args.RangeArgs)
	if err != nil {
		return toolkit.Reply{}, err
	}
	var feats string
	if s.Span == s.Set.All() && (len(args.Aspects) == 0 || slices.Contains(args.Aspects, "best_efforts")) {
		feats = c.feats(ctx, s.Activity)
	}
	text, err := workout.Text(s, args.Aspects, args.Target, c.Budget)
	if err != nil {
		return toolkit.Reply{}, err
	}
	return toolkit.Reply{Text: format.Sections(text, feats)}, nil
}
