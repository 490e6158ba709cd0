package tools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/training"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotCurve draws the best mean for every duration or, of speed, for every distance.
func (c *call) plotCurve(_ context.Context, s selection, args plotArgs) (plotted, error) {
	usual := []streams.Key{streams.Power, streams.Speed, streams.HeartRate}
	if s.style.Motion() == units.Pace || s.Activity.EstimatedPower {
		usual[0], usual[1] = usual[1], usual[0]
	}
	keys, note, err := s.plotKeys(args.Keys, usual...)
	if err != nil {
		return plotted{}, err
	}
	k := keys[0]
	if args.Keys != nil && len(keys) > 1 {
		return plotted{}, withCalls(errors.New("a curve is of one stream"), s.plotCall("plot", "chart", "curve", "keys", []string{k.String()}))
	}
	panel := chart.Panel{Y: s.plotAxis(k), Color: chart.ColorOf(k)}
	panel.Y.Zero = k == streams.Power
	x, whole := chart.Axis{Label: "Duration", Log: true, Ticks: plotDurations()}, s.Set.Totals(s.span).Elapsed
	if k == streams.Speed {
		x, whole = chart.Axis{Label: "Distance", Log: true, Ticks: s.plotDistances()}, s.Set.Totals(s.span).Distance
	}
	line := chart.Line{Color: panel.Color, Fill: true}
	var figures []string
	for _, step := range plotSteps(x.Ticks, whole) {
		effort, ok := s.plotBest(k, step.Value)
		if !ok {
			continue
		}
		var label string
		if step.Label != "" {
			label = s.style.Number(panel.Y.Quantity, effort.Value)
			figures = append(figures, step.Label+" "+label)
		}
		line.X, line.Y, line.Labels = append(line.X, step.Value), append(line.Y, effort.Value), append(line.Labels, label)
	}
	if len(figures) == 0 || len(line.X) < 2 {
		return plotted{}, fmt.Errorf("there is too little %s here for a curve, which starts at %s and needs a time stream", k, x.Ticks[0].Label)
	}
	panel.Layers, panel.Note = []chart.Layer{line}, "the best average, pauses included"
	return plotted{
		Figure: chart.Figure{Drawing: chart.Stack{X: x, Panels: []chart.Panel{panel}}},
		lines:  []string{"📈 " + panel.Y.Label + " curve: " + panel.Note + ", on a log scale.", note, format.Dots(figures...)},
		next:   s.plotCall("analyze_activity", "aspects", []string{"best_efforts"}),
	}, nil
}

// plotBest returns the best effort of a distance for speed, and of a duration otherwise.
func (s selection) plotBest(k streams.Key, length float64) (analysis.Effort, bool) {
	if k != streams.Speed {
		return analysis.BestMean(s.Set, k, s.span, length)
	}
	effort, ok := analysis.BestTime(s.Set, s.span, length)
	return effort, ok && training.Humanly(s.Set.Gait(), effort)
}

func plotDurations() []chart.Tick {
	var ticks []chart.Tick
	for _, unit := range []struct {
		name    string
		seconds float64
		counts  []float64
	}{{"s", 1, []float64{1, 5, 15, 30}}, {"min", 60, []float64{1, 2, 5, 10, 20}}, {"h", 3600, []float64{1, 2, 4, 8, 24}}} {
		for _, n := range unit.counts {
			ticks = append(ticks, chart.Tick{Value: n * unit.seconds, Label: fmt.Sprint(n, " ", unit.name)})
		}
	}
	return ticks
}

func (s selection) plotDistances() []chart.Tick {
	lengths, unit, name := []float64{100, 200, 400, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000}, 1.0, "m"
	switch s.Set.Gait() {
	case units.OnFoot:
		lengths = []float64{100, 200, 400, 1000, units.Mile, 3000, 5000, 10_000, training.HalfMarathon, training.Marathon, 100_000}
	case units.Swimming:
		lengths = []float64{50, 100, 200, 400, 800, 1500, 3800}
		if s.style.System == units.Imperial {
			lengths, unit, name = []float64{50, 100, 200, 500, 1000, 1650, 4000}, units.Yard, "yd"
		}
	case units.Rowing:
		lengths[2] = 500
	default:
		if lengths = lengths[2:]; s.style.System == units.Imperial {
			lengths, unit, name = []float64{0.25, 0.5, 1, 2, 5, 10, 25, 50, 100}, units.Mile, "mi"
		}
	}
	named := map[float64]string{units.Mile: "1 mi", training.HalfMarathon: "Half", training.Marathon: "Marathon"}
	ticks := make([]chart.Tick, len(lengths))
	for i, n := range lengths {
		ticks[i] = chart.Tick{Value: n * unit, Label: fmt.Sprint(n, " ", name)}
		if label, ok := named[n]; ok {
			ticks[i].Label = label
		} else if name == "m" && math.Mod(n, units.Kilometre) == 0 {
			ticks[i].Label = fmt.Sprint(n/units.Kilometre, " km")
		}
	}
	return ticks
}

// plotSteps returns the ticks up to whole, with enough unlabelled whole numbers
// between them for a smooth curve.
func plotSteps(ticks []chart.Tick, whole float64) []chart.Tick {
	const ratio = 1.15
	var steps []chart.Tick
	for v := ticks[0].Value; v <= whole; {
		next := math.Ceil(v * ratio)
		i := slices.IndexFunc(ticks, func(t chart.Tick) bool { return t.Value >= v })
		step := chart.Tick{Value: v}
		if i >= 0 && ticks[i].Value == v {
			step, i = ticks[i], i+1
		}
		if i >= 0 && i < len(ticks) {
			next = min(next, ticks[i].Value)
		}
		if end := math.Floor(whole); v < end {
			next = min(next, end)
		}
		steps, v = append(steps, step), next
	}
	return steps
}
