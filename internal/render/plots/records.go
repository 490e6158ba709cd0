package plots

import (
	"errors"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Records draws the curve of a period's bests, as get_records finds them:
// of power in rides or, if that is asked for or there is none, of pace in runs.
func Records(
	book *logbook.Book, p logbook.Period, args Args, system units.System, maxTokens int,
) (Plot, error) {
	keys := []streams.Key{streams.Power, streams.Speed}
	if args.Keys != nil {
		k, _ := streams.ParseKey(args.Keys[0])
		if len(args.Keys) > 1 || !slices.Contains(keys, k) {
			return Plot{}, toolkit.WithCalls(errors.New("a period's curve is of power (rides) or of pace (runs)"),
				format.Call("plot", "chart", "curve", "keys", []string{"pace"}, "after", args.After, "before", args.Before))
		}
		keys = []streams.Key{k}
	}
	for _, k := range keys {
		sport := map[streams.Key]activity.Sport{streams.Power: activity.Ride, streams.Speed: activity.Run}[k]
		p.Sport = string(sport)
		h, err := book.Read(p, logbook.ForRecords)
		if err != nil {
			return Plot{}, err
		}
		for _, r := range logbook.RecordsOf(h.Entries) {
			if drawn, ok := plotRecordsOf(r, k, units.Style{System: system, Gait: sport.Gait()}); ok {
				drawn.Subtitle = format.Dots(render.Days(p), drawn.Subtitle)
				drawn.heading = format.Lines(format.Dots("🏆 "+drawn.Title, drawn.Subtitle), render.Notes(p, h.Listing, maxTokens/8), format.Warnings(h.Unread))
				drawn.next = toolkit.HistoryArgs{}.Call("get_records", p.Args())
				return drawn, nil
			}
		}
	}
	return Plot{}, toolkit.WithCalls(errors.New("this period has no bests of that kind to draw a curve of"),
		format.Call("get_records", "after", args.After, "before", args.Before))
}

// plotRecordsOf returns one sport's curve, and false if it has too few points.
func plotRecordsOf(r logbook.Records, k streams.Key, style units.Style) (Plot, bool) {
	curve, title := plotCurve{key: k, y: plotAxisOf(k, style)}, "Best pace in runs"
	if k == streams.Power {
		title = "Best power in rides"
		for _, best := range r.Power {
			curve.add(chart.Tick{Value: best.Seconds, Label: render.EffortDuration(best.Seconds)}, best.Watts)
		}
	} else {
		for _, best := range r.Times {
			curve.add(chart.Tick{Value: best.Distance, Label: render.EffortDistance(best.Distance)}, best.Distance/best.Seconds)
		}
	}
	p, ok := curve.plotted()
	p.Title, p.Subtitle = title, format.Plural(r.Read, "recording", "recordings")+" searched"
	if r.Unread > 0 {
		p.Subtitle += ", and " + units.Count(r.Unread) + " not, which may hold better"
	}
	return p, ok
}
