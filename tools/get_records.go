package tools

import (
	"cmp"
	"context"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render/season"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

func getRecordsTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "get_records",
		Description: "Personal bests (PRs) across activities: best power, fastest 5k or mile, longest; " +
			"critical power or speed, FTP estimate, race time predictions. Default: all time.",
		Effect:  toolkit.Reads,
		Example: format.Call("get_records", "after", "this year", "sport", "run"),
	}, getRecords)
}

type recordsArgs struct {
	toolkit.HistoryArgs
	Effort string `json:"effort" help:"Like 5km or 20min: its ten best, and how the record fell"`
}

func getRecords(ctx context.Context, c *call, args recordsArgs) (toolkit.Reply, error) {
	p, err := c.period(ctx, args.PeriodArgs)
	if err = cmp.Or(err, c.override(ctx, args.ThresholdArgs)); err != nil {
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("get_records", "after", "this year"))
	}
	var event logbook.Event
	if strings.TrimSpace(args.Effort) != "" {
		event, err = logbook.ParseEvent(args.Effort)
	}
	if err != nil {
		return toolkit.Reply{}, season.EventError(err, event, p)
	}
	reading, err := c.book(ctx).Read(p, logbook.ForRecords)
	if err != nil {
		return toolkit.Reply{}, err
	}
	system := c.style(ctx, "").System
	records := season.Records{Book: c.book(ctx), Reading: reading, Period: p, Args: args.HistoryArgs, System: system}
	if event != (logbook.Event{}) {
		return toolkit.Reply{Text: records.Ranking(event, c.Budget)}, nil
	}
	return toolkit.Reply{Text: records.Text(c.Budget)}, nil
}

// feats returns the lines that say which of an activity's efforts stand out, and takes their cost off the budget.
func (c *call) feats(ctx context.Context, a *activity.Activity) string {
	if c.History == nil {
		return ""
	}
	text := season.Feats(c.book(ctx).Feats(a), c.style(ctx, a.Sport), c.Budget/7)
	if text != "" {
		c.Budget -= budget.Estimate(text) + sectionTokens
	}
	return text
}
