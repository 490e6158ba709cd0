package tools

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

func featuresReply(c *call, r streamRequest) (reply, error) {
	top := format.Lines(r.marker("features", 0), r.about(c.Budget))
	bottom := format.Lines(r.queryHint(), supersedes)
	body, err := r.features(c, c.Budget-budget.Estimate(top+bottom)-4)
	return reply{text: format.Sections(format.Lines(top, body), bottom)}, err
}

// features returns the derived features, without a heading, within maxTokens.
func (r streamRequest) features(c *call, maxTokens int) (string, error) {
	division, err := r.divide(c)
	if err != nil {
		return "", err
	}
	return format.Features{
		Report: features.New(r.Set, r.keys, r.span, division), Activity: r.Activity, Style: r.style,
		Zoom: func(group laps.Part) string {
			r.From, r.To = r.position(group.Span.First), r.position(group.Span.Last)
			if division.Split.Method == laps.ByLap && !group.Partial {
				r.From, r.To = fmt.Sprint("lap ", group.Number), fmt.Sprint("lap ", group.Through)
			}
			return r.call(c, "features", "split", format.SplitName(division.Split))
		},
	}.Fit(maxTokens), nil
}

// divide cuts the range into laps or splits.
func (r streamRequest) divide(c *call) (laps.Division, error) {
	division, err := laps.Cut(r.Recording, r.span, r.split, r.style.System)
	if err != nil {
		return division, withCalls(err, r.call(c, "features"))
	}
	if r.kind != activity.KindActivity {
		division.Reason = laps.AsAsked // nobody expects laps of a route
	}
	return division, nil
}

// queryHint points to the tool for exact answers, with a call that suits the
// recording. That tool reads activities only.
func (r streamRequest) queryHint() string {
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
	return "For an exact answer to one question: " + r.rangeCall("query_streams", "select", []string{example})
}
