package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/answer"
	"github.com/mcp-strava/mcp-strava/internal/render/plots"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/internal/view"
)

func plotTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "plot",
		Description: "Draw a chart (graph image): heart rate, pace, power, elevation profile; lap splits; " +
			"time in zones; power or pace curve; route map; fitness and form; two activities overlaid; " +
			"a trend by week or month.",
		Effect:  toolkit.Reads,
		Example: format.Call("plot", "id", activity.Latest, "chart", "streams", "keys", []string{"heartrate", "pace"}),
		Meta:    map[string]any{"ui": map[string]any{"resourceUri": view.URI}},
	}, plot)
}

// plotWeeks is how many calendar weeks the fitness chart has unless told.
const plotWeeks = 16

func plot(ctx context.Context, c *call, args plots.Args) (toolkit.Reply, error) {
	p, err := c.draw(ctx, args, plots.Image(c.Budget))
	if err != nil {
		return toolkit.Reply{}, err
	}
	return p.Reply(args, c.Budget)
}

// draw describes the chart that the arguments ask for, for an image or for the view.
func (c *call) draw(ctx context.Context, args plots.Args, on plots.Canvas) (plots.Plot, error) {
	args.Chart = args.Kind()
	if err := cmp.Or(args.Check(), c.override(ctx, args.ThresholdArgs)); err != nil {
		return plots.Plot{}, err
	}
	switch {
	case args.Chart == "trend":
		return plots.Trend(args, on, func(question answer.Args) (answer.Across, error) { return c.ask(ctx, question) })
	case args.Chart == "fitness":
		t, err := c.training(ctx, args.History(), plotWeeks)
		if err != nil {
			return plots.Plot{}, err
		}
		return plots.Fitness(t, on)
	case args.Chart == "curve" && (args.Dated() || args.Against != ""):
		curves, err := c.curves(ctx, args)
		if err != nil {
			return plots.Plot{}, err
		}
		return curves.Plot(args, on)
	}
	s, err := c.openDrawn(ctx, args)
	if err != nil {
		return plots.Plot{}, err
	}
	if args.Chart != "compare" {
		return plots.Activity(s, args, on)
	}
	against, err := c.openAgainst(ctx, args)
	if err != nil {
		return plots.Plot{}, err
	}
	return plots.Compare(s, against, args, on)
}

func (c *call) openDrawn(ctx context.Context, args plots.Args) (render.Selection, error) {
	return c.open(ctx, activity.KindActivity, cmp.Or(args.ID, toolkit.Ref{ID: activity.Latest}), args.RangeArgs)
}

func (c *call) openAgainst(ctx context.Context, args plots.Args) (s render.Selection, err error) {
	id, err := args.AgainstID()
	if err == nil {
		s, err = c.open(ctx, activity.KindActivity, id, args.RangeArgs)
	}
	if err != nil {
		return s, fmt.Errorf("against: %w", err)
	}
	return s, nil
}

// curves finds what is to be overlaid: the activity, the period, and what against names.
func (c *call) curves(ctx context.Context, args plots.Args) (plots.Curves, error) {
	curves := plots.Curves{Book: c.book(ctx), System: c.style(ctx, "").System}
	example := format.Call("plot", "chart", "curve", "after", "90d", "against", "previous")
	own, err := c.period(ctx, args.History().PeriodArgs)
	if err != nil {
		return curves, toolkit.WithCalls(err, example)
	}
	if args.Dated() {
		curves.Periods = append(curves.Periods, own)
	}
	if args.ID.ID != "" || !args.Dated() {
		s, err := c.openDrawn(ctx, args)
		if err != nil {
			return curves, err
		}
		curves.Activities = append(curves.Activities, s)
	}
	if args.Against == "" {
		return curves, nil
	}
	read := func(p logbook.PeriodArgs) (logbook.Period, error) { return c.period(ctx, p) }
	period, err := args.AgainstPeriod(own, read)
	if err == nil {
		curves.Periods = append(curves.Periods, period)
		return curves, nil
	}
	other, err := c.openAgainst(ctx, args)
	if err != nil {
		const periods = "a period, such as 2025, last month, 2025-01..2025-07 or, with after, previous"
		return curves, toolkit.WithCalls(fmt.Errorf("%w; nor is it %s", err, periods), example)
	}
	curves.Activities = append(curves.Activities, other)
	return curves, nil
}
