package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/plots"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/internal/view"
)

func plotTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "plot",
		Description: "Draw a chart (graph image): heart rate, pace, power, elevation profile; lap splits; time in zones; " +
			"power or pace curve; route map; fitness and form; two activities overlaid.",
		Effect:  toolkit.Reads,
		Example: format.Call("plot", "id", activity.Latest, "chart", "streams", "keys", []string{"heartrate", "pace"}),
		Meta:    map[string]any{"ui": map[string]any{"resourceUri": view.URI}},
	}, plot)
}

// plotWeeks is how many calendar weeks the fitness chart has unless told.
const plotWeeks = 16

func plot(ctx context.Context, c *call, args plots.Args) (toolkit.Reply, error) {
	args.Chart = args.Kind()
	if err := cmp.Or(args.Check(), c.override(ctx, args.ThresholdArgs)); err != nil {
		return toolkit.Reply{}, err
	}
	draw := c.plotActivity
	if args.Chart == "fitness" || args.After+args.Before != "" {
		draw = c.plotSeason
	}
	p, err := draw(ctx, args)
	if err != nil {
		return toolkit.Reply{}, err
	}
	return p.Reply(c.Budget)
}

func (c *call) plotActivity(ctx context.Context, args plots.Args) (plots.Plot, error) {
	s, err := c.open(ctx, activity.KindActivity, cmp.Or(args.ID, toolkit.Ref{ID: activity.Latest}), args.RangeArgs)
	if err != nil {
		return plots.Plot{}, err
	}
	var against render.Selection
	if args.Chart == "compare" {
		against, err = c.open(ctx, activity.KindActivity, args.Against, args.RangeArgs)
	}
	if err != nil {
		return plots.Plot{}, fmt.Errorf("against: %w", err)
	}
	return plots.Activity(s, against, args, c.Budget)
}

func (c *call) plotSeason(ctx context.Context, args plots.Args) (plots.Plot, error) {
	days := logbook.PeriodArgs{After: args.After, Before: args.Before}
	if args.Chart == "fitness" {
		t, err := c.training(ctx, toolkit.HistoryArgs{PeriodArgs: days, ThresholdArgs: args.ThresholdArgs}, plotWeeks)
		if err != nil {
			return plots.Plot{}, err
		}
		return plots.Fitness(t, c.Budget)
	}
	p, err := c.period(ctx, days)
	if err != nil {
		return plots.Plot{}, toolkit.WithCalls(err, format.Call("plot", "chart", "curve", "after", "90d"))
	}
	return plots.Records(c.book(ctx), p, args, c.style(ctx, "").System, c.Budget)
}
