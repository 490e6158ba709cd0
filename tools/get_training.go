package tools

import (
	"cmp"
	"context"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/render/season"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

func getTrainingTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "get_training",
		Description: "Weekly volume and mileage by sport, training load, fitness, fatigue and form (CTL, ATL, TSB), " +
			"ramp rate, freshness for a race. Default: last 8 weeks.",
		Effect:  toolkit.Reads,
		Example: format.Call("get_training", "after", "12 weeks ago", "sport", "run"),
	}, getTraining)
}

// trainingWeeks is how many calendar weeks a period without a start has.
const trainingWeeks = 8

// training works out the training of a period. It ends today at the latest, or on
// the last day that the source knows. Without args.After it has so many calendar weeks.
func (c *call) training(ctx context.Context, args toolkit.HistoryArgs, weeks int) (season.Training, error) {
	p, err := c.period(ctx, args.PeriodArgs)
	if err = cmp.Or(err, c.override(ctx, args.ThresholdArgs)); err != nil {
		return season.Training{}, toolkit.WithCalls(err, format.Call("get_training", "after", "12 weeks ago"))
	}
	t := season.Training{Period: p, Args: args, System: c.style(ctx, "").System}
	t.Listing, err = c.Source.List(ctx, activity.Filter{Limit: 1})
	if err != nil {
		return t, err
	}
	first := calendar.Day(p.After)
	last := p.LastDay(t.KnownUntil)
	if args.After == "" {
		first = calendar.Monday(last).AddDate(0, 0, -7*(weeks-1))
	}
	if !first.After(last) {
		t.Report, err = c.book(ctx).Report(first, last, p.Sport)
	}
	if len(t.Days) == 0 && args.After == "" { // not "all dates": nothing older counts
		t.Period.After = calendar.OnClock(first, p.Now.Location())
	}
	return t, err
}

type trainingArgs struct {
	toolkit.HistoryArgs
	Plan []string `json:"plan" help:"Daily loads from tomorrow, like 80, rest, 50x3 (3 days), 2026-06-01:120. Race day goes in before"`
}

func getTraining(ctx context.Context, c *call, args trainingArgs) (toolkit.Reply, error) {
	p, _ := c.period(ctx, args.PeriodArgs) // training reports the error
	if len(args.Plan) > 0 && p.After.After(p.Now) {
		args.After = "" // a plan goes on from the training so far
	}
	t, err := c.training(ctx, args.HistoryArgs, trainingWeeks)
	if err == nil && len(args.Plan) > 0 && len(t.Days) > 0 {
		t.Ahead, err = t.Project(args.Plan, t.Period.Now, t.Period.Before)
		if err != nil {
			err = toolkit.WithCalls(err, format.Call("get_training", "plan", []string{"60", "rest", "50x3"}))
		}
	}
	if err != nil {
		return toolkit.Reply{}, err
	}
	return toolkit.Reply{Text: t.Text(c.Budget)}, nil
}
