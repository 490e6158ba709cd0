package tools

import (
	"context"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render/passes"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
)

func findEffortsTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "find_efforts",
		Description: "The same climb, loop or road over time: every pass over a range of one activity " +
			"(or all of it), in the same direction, ranked.",
		Effect:  toolkit.Reads,
		Example: format.Call("analyze_activity", "id", activity.Latest, "aspects", []string{"climbs"}),
	}, findEfforts)
}

func findEfforts(ctx context.Context, c *call, args passes.Args) (toolkit.Reply, error) {
	s, err := c.open(ctx, activity.KindActivity, args.ID, args.RangeArgs)
	if err != nil {
		return toolkit.Reply{}, err
	}
	p, err := c.period(ctx, logbook.PeriodArgs{After: args.After, Before: args.Before})
	if err != nil {
		return toolkit.Reply{}, toolkit.WithCalls(err, s.RangeCall("find_efforts"))
	}
	q, err := passes.NewQuestion(s, args)
	if err != nil {
		return toolkit.Reply{}, err
	}
	list, err := c.book(ctx).List(p)
	if err != nil {
		return toolkit.Reply{}, err
	}
	among := logbook.SameGround(s.Activity, list.Activities)
	found, err := logbook.FindPasses(c.book(ctx), s.Subject, []streams.Span{s.Span}, among, q.Survey())
	if err != nil {
		return toolkit.Reply{}, toolkit.WithCalls(err, s.RangeCall("query_streams"), format.Call("list_activities"))
	}
	return toolkit.Reply{Text: q.Text(found, p, list, c.Budget)}, nil
}
