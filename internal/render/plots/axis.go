package plots

import (
	"math"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file names a stream on a chart, and gives it its axis.

// unsmoothed returns the stream that k was smoothed from, or else k itself.
func (s selection) unsmoothed(k streams.Key) streams.Key {
	for _, found := range s.named {
		if found.Key == k {
			return found.Level
		}
	}
	return k
}

func (s selection) isPace(k streams.Key) bool { return s.Set.Info(k).Quantity == units.Pace }

// title returns a stream's name and unit, and says so if its power is a guess.
func (s selection) title(k streams.Key) string {
	title := format.StreamTitle(s.Set.Info(k), s.Style)
	switch {
	case k == streams.Time:
		return "Elapsed time"
	case s.unsmoothed(k) == streams.Power && s.Activity.EstimatedPower:
		return "Estimated " + strings.Replace(title, "P", "p", 1)
	}
	return title
}

func (s selection) axis(k streams.Key) chart.Axis {
	axis := axisOf(s.Set.Info(k), s.Style)
	axis.Label = s.legible(s.title(k), s.Set.Name(k))
	axis.Slowest = s.slowest(k)
	return axis
}

func axisOf(info streams.Info, style units.Style) chart.Axis {
	return chart.Axis{
		Label: format.StreamTitle(info, style), Style: style, Quantity: info.Quantity, MinSpan: 2 * info.Notable,
	}
}

// slowest returns the speed at which a pace axis ends: a little below nearly all
// of the moving, but not far below its median. Slowing to a halt makes a pace
// endless, which would press the running into a thin line.
func (s selection) slowest(k streams.Key) float64 {
	const (
		nearlyAll, littleBelow = 0.05, 0.85
		median, farBelow       = 0.5, 0.45
	)
	if !s.isPace(k) {
		return 0
	}
	var stood, all float64
	for i, w := range s.Set.Samples(k, s.Span) {
		all += w
		if math.IsNaN(s.Style.Convert(units.Pace, s.Set.At(k, i))) {
			stood += w
		}
	}
	if stood == all {
		return 0
	}
	ofMoving := func(share float64) float64 { return (stood + share*(all-stood)) / all }
	q := s.Set.Quantiles(k, []float64{ofMoving(nearlyAll), ofMoving(median)}, s.Span)
	return max(littleBelow*q[0], farBelow*q[1])
}
