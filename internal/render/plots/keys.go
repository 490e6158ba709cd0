package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plottable reports whether a stream has a reading to draw in the selection.
func (s selection) plottable(k streams.Key) bool {
	if !k.Info(s.Set.Gait()).Measured {
		return false
	}
	lowest, highest := s.Set.Extremes(k, s.Span)
	if lowest < 0 {
		return false
	}
	still := s.Set.At(k, lowest) == 0 && s.Set.At(k, highest) == 0
	return !still || k == streams.Grade || k == streams.Temperature
}

// plotCoverage returns the share of the selection in which a stream has a reading that counts.
func (s selection) plotCoverage(k streams.Key) float64 {
	var read float64
	for _, w := range s.Set.Samples(k, s.Span) {
		read += w
	}
	if all := floats.Sum(s.Set.Weights()[s.Span.First+1 : s.Span.Last+1]); all > 0 {
		return read / all
	}
	return 1
}

// plotKeys returns the named streams or, if there are none, those of the usual
// ones that are worth drawing. The note names what was left out.
func (s selection) plotKeys(names []string, usual ...streams.Key) (keys []streams.Key, note string, err error) {
	available := slices.DeleteFunc(s.Set.Keys(), func(k streams.Key) bool { return !s.plottable(k) })
	has := "it has " + cmp.Or(strings.Join(render.KeyNames(available), ", "), "no stream that can be drawn")
	var missing []streams.Key
	for _, name := range names {
		switch k, ok := streams.ParseKey(name); {
		case !ok || !k.Info(s.Set.Gait()).Measured:
			return nil, "", fmt.Errorf("%.40q is not a stream to draw; %s", name, has)
		case slices.Contains(keys, k) || slices.Contains(missing, k):
		case slices.Contains(available, k):
			keys = append(keys, k)
		default:
			missing = append(missing, k)
		}
	}
	if names == nil {
		keys, missing = slices.DeleteFunc(slices.Clone(usual), func(k streams.Key) bool { return !slices.Contains(available, k) }), usual
		sparse := slices.DeleteFunc(slices.Clone(keys), func(k streams.Key) bool { return s.plotCoverage(k) >= 0.05 })
		if len(sparse) > 0 && len(sparse) < len(keys) {
			keys = slices.DeleteFunc(keys, func(k streams.Key) bool { return slices.Contains(sparse, k) })
			note = "Left out for having hardly any readings: " + strings.Join(render.KeyNames(sparse), ", ") + "."
		}
	}
	lacks := "there are no readings of " + strings.Join(render.KeyNames(missing), ", ") + " here"
	switch {
	case len(keys) == 0:
		return nil, "", fmt.Errorf("%s; %s", lacks, has)
	case names != nil && missing != nil:
		note = format.Warnings(lacks)
	}
	return keys, note, nil
}

// plotKey returns the one stream of a chart: the named one, or the first of the
// usual ones that is worth drawing.
func (s selection) plotKey(args Args, usual ...streams.Key) (streams.Key, error) {
	keys, _, err := s.plotKeys(args.Keys, usual...)
	switch {
	case err != nil:
		return 0, err
	case len(args.Keys) > 1:
		return 0, toolkit.WithCalls(fmt.Errorf("a %s shows one stream", args.Chart), s.RangeCall("plot", "chart", args.Chart, "keys", render.KeyNames(keys[:1])))
	}
	return keys[0], nil
}

// plotAxis returns the axis of a stream, and says so if its power is a guess.
func (s selection) plotAxis(k streams.Key) chart.Axis {
	axis := plotAxisOf(k, s.Style)
	if k == streams.Power && s.Activity.EstimatedPower {
		axis.Label = "Estimated " + strings.Replace(axis.Label, "P", "p", 1)
	}
	return axis
}

func plotAxisOf(k streams.Key, style units.Style) chart.Axis {
	info := k.Info(style.Gait)
	axis := chart.Axis{Style: style, Quantity: info.Quantity, MinSpan: 2 * info.Notable}
	if axis.Label = info.Label + " (" + format.UnitName(style, info.Quantity) + ")"; k == streams.Time {
		axis.Label = "Elapsed time"
	}
	return axis
}

// plotSlowest returns the speed at which a pace axis ends. Slowing to a halt
// makes a pace endless, which would press the running into a thin line.
func (s selection) plotSlowest() float64 {
	q := s.Set.Quantiles(streams.Speed, []float64{0.05, 0.5}, s.Span)
	if !(q[1] > 0) {
		return 0
	}
	return max(0.85*q[0], 0.45*q[1])
}
