package samples

import (
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/workout"
	"github.com/mcp-strava/mcp-strava/streams"
)

// sections returns the section on each stream, at the overview's levels.
func (o *overview) sections() []string {
	key := [2]int{o.detail, o.points}
	if o.detail < fullStreams {
		key[1] = 0
	}
	if o.worded[key] != nil {
		return o.worded[key]
	}
	view := format.Features{Report: o.report, Activity: o.Activity, Style: o.Style}
	for _, s := range o.report.Streams {
		s.Shape = o.outline(s, key[1])
		if o.trendless(s) {
			s.Trend = features.Trend{}
		}
		if o.named == nil && o.story.Session().IsWorkout() {
			s.Steps = nil // they are the reps
		}
		o.worded[key] = append(o.worded[key], view.Stream(s, o.detail))
	}
	return o.worded[key]
}

// trendless reports whether a stream's trend is no more than wander, and is therefore only mentioned.
// A stream that was asked for by name gets the figures all the same.
func (o *overview) trendless(s features.Stream) bool {
	return o.named == nil && s.Trend.Confidence == features.Low
}

// noTrends names the streams that are shown and [overview.trendless].
func (o *overview) noTrends() string {
	var names []string
	for _, s := range o.report.Streams[:o.streams] {
		if o.trendless(s) && o.detail > bareStreams {
			names = append(names, strings.ToLower(o.Set.Info(s.Key).Label))
		}
	}
	return render.TextIf(names != nil,
		"Trend not distinguishable from wander: "+format.Commas(names...)+" (name them in keys for the figures).")
}

// outline returns so many samples that trace a stream, and besides them one for
// each rep and each rest. If those are too many there is no outline, as one that
// skipped reps would mislead.
func (o *overview) outline(s features.Stream, points int) []int {
	const mostReps = 30
	reps := o.story.Session().Reps()
	backdrop := s.Key == streams.Grade || s.Key == streams.Temperature
	shape := slices.Clone(s.Shape[:min(points, len(s.Shape))])
	switch {
	case (backdrop || s.Key == streams.Cadence) && o.named == nil:
		return nil // the other outlines, the trend and the laps say as much
	case backdrop || s.Key == streams.Altitude || points == 0:
		return shape
	case len(reps) > mostReps:
		return nil
	}
	for _, r := range reps {
		shape = slices.DeleteFunc(shape, func(i int) bool { return i > r.Span.First && i <= r.Span.Last })
		if r.Rest <= workout.RestOfSet {
			shape = slices.DeleteFunc(shape, func(i int) bool { return i > r.Break.First && i <= r.Break.Last })
		}
		shape = append(shape, o.typical(s.Key, r.Span), o.typical(s.Key, r.Break))
	}
	slices.Sort(shape)
	return slices.DeleteFunc(slices.Compact(shape), func(i int) bool { return i < 0 })
}

// typical returns the sample in the middle of a span whose reading is nearest to the span's
// mean, or -1. Heart rate lags, so for it the earlier half belongs to what went before.
func (o *overview) typical(k streams.Key, sp streams.Span) int {
	if sp.Len() < 2 {
		return -1
	}
	if k == streams.HeartRate {
		sp.First = (sp.First + sp.Last) / 2
	}
	mean := o.Over(sp).Of(figure.Avg, k).V
	if math.IsNaN(mean) { // standing still throughout
		mean = 0
	}
	values := o.Set.Values(k)
	best, least := -1, math.Inf(1)
	margin := sp.Len() / 5
	for i := sp.First + 1 + margin; i <= sp.Last-margin; i++ {
		off := math.Abs(values[i] - mean)
		if off < least {
			best, least = i, off
		}
	}
	return best
}

// legend says what the streams' averages cover, and explains the terms that their sections use.
func (o *overview) legend() string {
	if o.detail == bareStreams || o.streams == 0 {
		return ""
	}
	has := func(k streams.Key) bool { return slices.Contains(o.keys, k) }
	notes := "Averages are over " + o.Set.Basis() +
		render.TextIf(has(streams.Grade) && o.Set.Has(streams.Time), " (so slow climbs raise the grade's)") +
		render.TextIf(has(streams.Power), "; power includes zeros") +
		render.TextIf(has(streams.Power) && o.Activity.EstimatedPower, " and is an estimate, not a meter's") +
		render.TextIf(has(streams.Cadence), "; cadence leaves out zeros") + "." +
		render.TextIf(o.Set.Has(streams.Time), " Times are elapsed.")
	text := format.Lines(o.sections()[:o.streams]...)
	var terms []string
	for _, t := range [][2]string{
		{"p10/50/90", "a tenth, half and nine tenths of the readings were below"},
		{"SD", "typical swing"},
		{"CI", "the range that the true trend is likely in"},
		{"p ", "how often mere wander gives such a trend"},
		{"Spikes", "brief peaks"},
		{"Level changes", "before→after, held a minute or more"},
		{"Shape", "place=reading, true samples that outline the stream"},
	} {
		if strings.Contains(text, " "+t[0]) {
			terms = append(terms, strings.TrimSpace(t[0])+": "+t[1])
		}
	}
	return format.Lines("📈 "+notes, render.TextIf(terms != nil, strings.Join(terms, "; ")+"."))
}
