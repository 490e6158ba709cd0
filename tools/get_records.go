package tools

import (
	"cmp"
	"context"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render/season"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

func getRecordsTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "get_records",
		Description: "Personal bests (PRs) across activities: best power, fastest 5k or mile, longest; critical power or speed, FTP estimate, race time predictions. Default: all time.",
		Effect:      toolkit.Reads,
		Example:     format.Call("get_records", "after", "this year", "sport", "run"),
	}, getRecords)
}

func getRecords(ctx context.Context, c *call, args toolkit.HistoryArgs) (toolkit.Reply, error) {
	p, err := c.period(ctx, args.PeriodArgs)
	if err = cmp.Or(err, c.override(ctx, args.ThresholdArgs)); err != nil {
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("get_records", "after", "this year"))
	}
	reading, err := c.book(ctx).Read(p, logbook.ForRecords)
	if err != nil {
		return toolkit.Reply{}, err
	}
	records := season.Records{Book: c.book(ctx), Reading: reading, Period: p, Args: args, System: c.style(ctx, "").System}
	return toolkit.Reply{Text: records.Text(c.Budget)}, nil
}
