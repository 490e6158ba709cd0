package tools

import (
	"context"
	"errors"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/training"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotRecords draws the curve of a period's bests, as get_records finds them:
// of power in rides or, if that is asked for or there is none, of pace in runs.
func (c *call) plotRecords(ctx context.Context, args plotArgs) (plotted, error) {
	keys := []streams.Key{streams.Power, streams.Speed}
	if args.Keys != nil {
		k, _ := streams.ParseKey(args.Keys[0])
		if len(args.Keys) > 1 || !slices.Contains(keys, k) {
			return plotted{}, withCalls(errors.New("a period's curve is of power (rides) or of pace (runs)"),
				format.Call("plot", "chart", "curve", "keys", []string{"pace"}, "after", args.After, "before", args.Before))
		}
		keys = []streams.Key{k}
	}
	for _, k := range keys {
		sport := map[streams.Key]activity.Sport{streams.Power: activity.Ride, streams.Speed: activity.Run}[k]
		p, err := c.period(ctx, periodArgs{After: args.After, Before: args.Before, Sport: string(sport)})
		if err != nil {
			return plotted{}, withCalls(err, format.Call("plot", "chart", "curve", "after", "90d"))
		}
		h, err := c.history(ctx, p, training.ForRecords)
		if err != nil {
			return plotted{}, err
		}
		for _, r := range training.RecordsOf(h.entries) {
			if drawn, ok := plotRecordsOf(r, k, c.style(ctx, sport)); ok {
				drawn.Subtitle = format.Dots(p.days(), drawn.Subtitle)
				drawn.heading = format.Lines(format.Dots("🏆 "+drawn.Title, drawn.Subtitle), p.notes(h.Listing, c.Budget/8), format.Warnings(h.unread))
				drawn.next = historyArgs{}.call("get_records", p.args())
				return drawn, nil
			}
		}
	}
	return plotted{}, withCalls(errors.New("this period has no bests of that kind to draw a curve of"),
		format.Call("get_records", "after", args.After, "before", args.Before))
}

// plotRecordsOf returns one sport's curve, and false if it has too few points.
func plotRecordsOf(r training.Records, k streams.Key, style units.Style) (plotted, bool) {
	curve, title := plotCurve{key: k, y: plotAxisOf(k, style)}, "Best pace in runs"
	if k == streams.Power {
		title = "Best power in rides"
		for _, best := range r.Power {
			curve.add(chart.Tick{Value: best.Seconds, Label: effortDuration(best.Seconds)}, best.Watts)
		}
	} else {
		for _, best := range r.Times {
			curve.add(chart.Tick{Value: best.Distance, Label: effortDistance(best.Distance)}, best.Distance/best.Seconds)
		}
	}
	p, ok := curve.plotted()
	p.Title, p.Subtitle = title, format.Plural(r.Read, "recording", "recordings")+" searched"
	if r.Unread > 0 {
		p.Subtitle += ", and " + units.Count(r.Unread) + " not, which may hold better"
	}
	return p, ok
}
