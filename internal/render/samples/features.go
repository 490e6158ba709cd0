package samples

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

func featuresReply(r Request) (toolkit.Reply, error) {
	top := format.Lines(r.marker("features", 0), r.about(r.Budget))
	bottom := format.Lines(r.queryHint(), supersedes)
	body, err := r.features(r.Budget - budget.Estimate(top+bottom) - 4)
	return toolkit.Reply{Text: format.Sections(format.Lines(top, body), bottom)}, err
}

// features returns the derived features, without a heading, within maxTokens.
func (r Request) features(maxTokens int) (string, error) {
	division, err := r.divide()
	if err != nil {
		return "", err
	}
	return format.Features{
		Report: features.New(r.Set, r.keys, r.Span, division), Activity: r.Activity, Style: r.Style,
		Zoom: func(group laps.Part) string {
			r.From, r.To = r.Position(group.Span.First), r.Position(group.Span.Last)
			if division.Split.Method == laps.ByLap && !group.Partial {
				r.From, r.To = fmt.Sprint("lap ", group.Number), fmt.Sprint("lap ", group.Through)
			}
			return r.call("features", "split", format.SplitName(division.Split))
		},
	}.Fit(maxTokens), nil
}

// divide cuts the range into laps or splits.
func (r Request) divide() (laps.Division, error) {
	division, err := laps.Cut(r.Recording, r.Span, r.split, r.Style.System)
	if err != nil {
		return division, toolkit.WithCalls(err, r.call("features"))
	}
	if r.kind != activity.KindActivity {
		division.Reason = laps.AsAsked // nobody expects laps of a route
	}
	return division, nil
}

// queryHint points to the tool for exact answers, with a call that suits the
// recording. That tool reads activities only.
func (r Request) queryHint() string {
	if r.kind != activity.KindActivity {
		return ""
	}
	example := "distance"
	for _, k := range []streams.Key{streams.Temperature, streams.Altitude, streams.Cadence, streams.Speed, streams.HeartRate, streams.Power} {
		if slices.Contains(r.keys, k) {
			example = "max(" + k.String() + ")"
		}
	}
	if example == "distance" && !r.Set.Has(streams.Distance) {
		return ""
	}
	return "For an exact answer to one question: " + r.RangeCall("query_streams", "select", []string{example})
}
