package plots

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotBests draws the best mean for every duration or, of speed, for every distance.
func plotBests(s selection, args Args) (Plot, error) {
	usual := []streams.Key{streams.Power, streams.Speed, streams.HeartRate}
	if s.Style.Motion() == units.Pace || s.Activity.EstimatedPower {
		usual[0], usual[1] = usual[1], usual[0]
	}
	k, err := s.plotKey(args, usual...)
	if err != nil {
		return Plot{}, err
	}
	ticks, whole := plotDurations(), s.Set.Totals(s.Span).Elapsed
	if k == streams.Speed {
		ticks, whole = s.plotDistances(), s.Set.Totals(s.Span).Distance
	}
	curve := plotCurve{key: k, y: s.plotAxis(k)}
	for _, step := range plotSteps(ticks, whole) {
		if best := s.plotBest(k, step.Value); best.Known() && !best.Has(figure.Superhuman) {
			curve.add(step, best.V)
		}
	}
	p, ok := curve.plotted()
	if !ok {
		return p, fmt.Errorf("there is too little %s here for a curve, which starts at %s and needs a time stream", k, ticks[0].Label)
	}
	p.next = s.RangeCall("analyze_activity", "aspects", []string{"best_efforts"})
	return p, nil
}

// A plotCurve is a stream's best means, shortest first.
type plotCurve struct {
	key     streams.Key
	y       chart.Axis
	line    chart.Line
	ticks   []chart.Tick
	figures []string
}

// add appends a point. One whose length has a label is marked with its value.
func (c *plotCurve) add(length chart.Tick, value float64) {
	var label string
	if length.Label != "" {
		label = c.y.Style.Number(c.y.Quantity, value)
		c.ticks, c.figures = append(c.ticks, length), append(c.figures, length.Label+" "+label)
	}
	c.line.X, c.line.Y, c.line.Labels = append(c.line.X, length.Value), append(c.line.Y, value), append(c.line.Labels, label)
}

// Plot returns the chart, and false if there are too few points for one.
func (c *plotCurve) plotted() (Plot, bool) {
	x := chart.Axis{Label: "Duration", Log: true, Ticks: c.ticks}
	if c.key == streams.Speed {
		x.Label = "Distance"
	}
	c.line.Color, c.line.Fill, c.y.Zero = chart.ColorOf(c.key), true, c.key == streams.Power
	panel := chart.Panel{Y: c.y, Color: c.line.Color, Layers: []chart.Layer{c.line}, Note: "the best average, pauses included"}
	return Plot{
		Figure: chart.Figure{Drawing: chart.Stack{X: x, Panels: []chart.Panel{panel}}},
		lines:  []string{"📈 " + c.y.Label + " curve: " + panel.Note + ", on a log scale.", format.Dots(c.figures...)},
	}, len(c.ticks) > 0 && len(c.line.X) > 1
}

// plotBest returns the best effort of a distance for speed, and of a duration otherwise.
func (s selection) plotBest(k streams.Key, length float64) figure.Value {
	if k == streams.Speed {
		return s.Measure(figure.Best, figure.Args{Stream: k, Metres: length})
	}
	return s.Measure(figure.Best, figure.Args{Stream: k, Seconds: length})
}

func plotDurations() []chart.Tick {
	var ticks []chart.Tick
	for _, seconds := range []float64{1, 5, 15, 30, 60, 120, 300, 600, 1200, 3600, 2 * 3600, 4 * 3600, 8 * 3600, 24 * 3600} {
		ticks = append(ticks, chart.Tick{Value: seconds, Label: render.EffortDuration(seconds)})
	}
	return ticks
}

func (s selection) plotDistances() []chart.Tick {
	lengths, unit, name := []float64{100, 200, 400, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000}, 1.0, "m"
	switch s.Set.Gait() {
	case units.OnFoot:
		lengths = []float64{100, 200, 400, 1000, units.Mile, 3000, 5000, 10_000, logbook.HalfMarathon, logbook.Marathon, 100_000}
	case units.Swimming:
		lengths = []float64{50, 100, 200, 400, 800, 1500, 3800}
		if s.Style.System == units.Imperial {
			lengths, unit, name = []float64{50, 100, 200, 500, 1000, 1650, 4000}, units.Yard, "yd"
		}
	case units.Rowing:
		lengths[2] = 500
	default:
		if lengths = lengths[2:]; s.Style.System == units.Imperial {
			lengths, unit, name = []float64{0.25, 0.5, 1, 2, 5, 10, 25, 50, 100}, units.Mile, "mi"
		}
	}
	ticks := make([]chart.Tick, len(lengths))
	for i, n := range lengths {
		if ticks[i] = (chart.Tick{Value: n * unit, Label: fmt.Sprint(n, " ", name)}); name == "m" {
			ticks[i].Label = render.EffortDistance(n)
		}
	}
	return ticks
}

// plotSteps returns the ticks up to whole, with enough unlabelled whole numbers
// between them for a smooth curve.
func plotSteps(ticks []chart.Tick, whole float64) []chart.Tick {
	const ratio = 1.15
	var steps []chart.Tick
	for v := ticks[0].Value; v <= min(whole, 30*ticks[len(ticks)-1].Value); {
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
