package plots

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotLaps draws a bar for each lap or split.
func plotLaps(s selection, args Args) (Plot, error) {
	usual := []streams.Key{streams.Speed, streams.HeartRate}
	if s.Set.Gait() != units.OnFoot {
		usual = slices.Insert(usual, 0, streams.Power)
	}
	d, err := laps.Cut(s.Recording, s.Span, laps.Split{}, s.Style.System)
	if err != nil {
		return Plot{}, err
	}
	keys, note, err := s.plotKeys(args.Keys, usual...)
	if timed := slices.ContainsFunc(d.Parts, func(p laps.Part) bool { return p.Speed > 0 }); err != nil && args.Keys == nil && timed {
		keys, err = []streams.Key{streams.Speed}, nil // laps have a speed even without its stream
	}
	if err != nil {
		return Plot{}, err
	}
	parts := plotGrouped(d.Parts)
	edges := plotEdges(parts, d.Split.Method == laps.ByDistance || !s.Set.Has(streams.Time))
	stack := chart.Stack{X: chart.Axis{Label: "Splits per " + format.SplitName(d.Split)}}
	if d.Split.Method == laps.ByLap {
		stack.X.Label = "Laps (a longer one is wider)"
	}
	for i, p := range parts {
		stack.X.Ticks = append(stack.X.Ticks, chart.Tick{Value: (edges[i] + edges[i+1]) / 2, Label: format.PartLabel(d.Split, p)})
	}

	lines := []string{"📊 " + format.DivisionTitle(d) + ": a bar for each average.", note}
	slowest := 0.5 * s.plotSlowest()
	for _, k := range keys {
		bars := chart.Bars{Color: chart.ColorOf(k), Labelled: true}
		for i, p := range parts {
			part := s.Over(p.Span)
			if d.Split.Method != laps.ByLap {
				part = part.AsSampled()
			}
			value := part.Of(figure.Avg, k).V
			if math.IsNaN(s.Style.Convert(k.Quantity(s.Set.Gait()), value)) {
				value = math.NaN() // a rest has no pace
			}
			bars.Bars = append(bars.Bars, chart.Bar{From: edges[i], To: edges[i+1], Value: value})
		}
		panel := chart.Panel{Y: s.plotAxis(k), Color: bars.Color, Layers: []chart.Layer{bars}}
		panel.Y.Zero, panel.Y.Slowest = k == streams.Power || panel.Y.Quantity == units.Speed, slowest
		panel.Note = s.plotLapFigures(k, d.Split, parts, bars.Bars)
		stack.Panels, lines = append(stack.Panels, panel), append(lines, panel.Y.Label+": "+panel.Note)
	}
	return Plot{Figure: chart.Figure{Drawing: stack}, lines: lines, next: s.RangeCall("get_streams", "mode", "features")}, nil
}

// plotEdges returns where the parts' bars meet. Widths follow time or distance,
// within limits, so that a long warm-up leaves room for the repetitions.
func plotEdges(parts []laps.Part, byDistance bool) []float64 {
	widths := make([]float64, len(parts))
	for i, p := range parts {
		if widths[i] = p.Time; byDistance {
			widths[i] = p.Distance
		}
		if !(widths[i] > 1) {
			widths[i] = 1
		}
	}
	median := stats.Median(slices.Clone(widths))
	edges := []float64{0}
	for i, width := range widths {
		edges = append(edges, edges[i]+max(median/4, min(width, 3*median)))
	}
	return edges
}

// plotLapFigures returns the overall mean, and the highest and the lowest bar.
// What is left over after the last whole split does not compete.
func (s selection) plotLapFigures(k streams.Key, split laps.Split, parts []laps.Part, bars []chart.Bar) string {
	q := k.Quantity(s.Set.Gait())
	lowest, highest := -1, -1
	for i, bar := range bars {
		if parts[i].Partial && split.Method != laps.ByLap || math.IsNaN(bar.Value) {
			continue
		}
		if lowest < 0 || bar.Value < bars[lowest].Value {
			lowest = i
		}
		if highest < 0 || bar.Value > bars[highest].Value {
			highest = i
		}
	}
	mean := s.plotAverage(k)
	if lowest == highest {
		return mean
	}
	most, least := "highest", "lowest"
	if k == streams.Speed {
		most, least = "fastest", "slowest"
	}
	figure := func(word string, i int) string {
		return word + " " + s.Style.Number(q, bars[i].Value) + " (" + render.TextIf(parts[i].Partial, "part of ") + format.PartName(split, parts[i]) + ")"
	}
	return format.Dots(mean, figure(most, highest), figure(least, lowest))
}
