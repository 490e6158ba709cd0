package tools

import (
	"cmp"
	"context"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/render/answer"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

func queryActivitiesTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: answer.AcrossTool,
		Description: "Exact answer across many activities or all years: biggest week, hardest rides, " +
			"pace at a heart rate by month, zone shares, streaks, totals, trends.",
		Effect:  toolkit.Reads,
		Example: format.Call(answer.AcrossTool, "select", []string{"distance", "duration"}, "group_by", "month"),
	}, queryActivities)
}

func queryActivities(ctx context.Context, c *call, args answer.Args) (toolkit.Reply, error) {
	offset, err := args.Resume()
	if err != nil {
		return toolkit.Reply{}, err
	}
	found, err := c.ask(ctx, args)
	if err != nil {
		return toolkit.Reply{}, err
	}
	return toolkit.Reply{Text: found.Text(offset, c.Budget)}, nil
}

// ask answers a question about many activities.
func (c *call) ask(ctx context.Context, args answer.Args) (answer.Across, error) {
	c.book(ctx).AwaitIndex()
	p, err := c.period(ctx, args.PeriodArgs)
	if err = cmp.Or(err, c.override(ctx, args.ThresholdArgs)); err != nil {
		return answer.Across{}, err
	}
	scope := question.Scope{Book: c.book(ctx), Period: p, System: c.style(ctx, "").System}
	found, err := question.Ask(scope, args.Request())
	return answer.Across{Answer: found, Args: args}, args.Explain(err, c.Budget)
}
