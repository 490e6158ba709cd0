package plots

import (
	"cmp"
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
	keys, note, err := s.keys(usual...)
	timed := slices.ContainsFunc(d.Parts, func(p laps.Part) bool { return p.Speed > 0 })
	if err != nil && args.Keys == nil && timed {
		keys, err = []streams.Key{streams.Speed}, nil // laps have a speed even without its stream
	}
	if err != nil {
		return Plot{}, err
	}
	lines := []string{"📊 " + format.DivisionTitle(d) + ": a bar for each average.", note}
	d.Parts = grouped(d.Parts, min(mostBars, s.points))
	stack := s.lapStack(d)
	for _, k := range keys {
		bars := chart.Bars{Color: chart.ColorOf(s.unsmoothed(k)), Labelled: true}
		for i, p := range d.Parts {
			column := stack.Columns[i]
			mean := s.ofPart(d.Split, p).Of(figure.Avg, k).V
			bars.Bars = append(bars.Bars, chart.Bar{From: column.From, To: column.To, Value: mean, Partial: p.Partial})
		}
		panel := chart.Panel{Y: s.axis(k), Color: bars.Color, Layers: []chart.Layer{bars}}
		panel.Y.Zero = k == streams.Power || panel.Y.Quantity == units.Speed
		panel.Y.Slowest /= 2 // a walked recovery is still worth a bar
		figures := format.Dots(s.average(k), barFigures(panel.Y, d, bars.Bars))
		panel.Notes = []string{figures}
		stack.Panels = append(stack.Panels, panel)
		lines = append(lines, s.title(k)+": "+figures)
	}
	next := s.RangeCall("get_streams", "mode", "features")
	return Plot{Figure: chart.Figure{Drawing: stack}, lines: lines, next: next}, nil
}

// ofPart returns the subject that is one lap or split.
func (s selection) ofPart(split laps.Split, p laps.Part) figure.Subject {
	if split.Method == laps.ByLap {
		return s.Over(p.Span)
	}
	return s.Over(p.Span).AsSampled()
}

// lapStack returns a stack with a column for each part, and no panels yet.
func (s selection) lapStack(d laps.Division) chart.Stack {
	stack := chart.Stack{X: chart.Axis{Label: "Splits per " + format.SplitName(d.Split)}}
	about := "this split"
	if d.Split.Method == laps.ByLap {
		stack.X.Label, about = "Laps (a longer one is wider)", "this lap"
	}
	edges := barEdges(d.Parts, d.Split.Method == laps.ByDistance || !s.Set.Has(streams.Time))
	for i, p := range d.Parts {
		middle := (edges[i] + edges[i+1]) / 2
		part := s.ofPart(d.Split, p)
		stack.X.Ticks = append(stack.X.Ticks, chart.Tick{Value: middle, Label: format.PartLabel(d.Split, p)})
		label := format.Dots(format.PartName(d.Split, p)+render.TextIf(p.Partial, " (partial)"),
			render.Get(part, figure.Distance).Text(),
			format.Labelled("elapsed", render.Get(part, figure.Elapsed).Text()))
		stack.Columns = append(stack.Columns, chart.Column{
			From: edges[i], To: edges[i+1], At: middle, Label: label, Asks: []chart.Ask{s.askAbout(about, p.Span)},
		})
	}
	return stack
}

// barEdges returns where the parts' bars meet. Widths follow time or distance,
// within limits, so that a long warm-up leaves room for the repetitions.
func barEdges(parts []laps.Part, byDistance bool) []float64 {
	widths := make([]float64, len(parts))
	for i, p := range parts {
		widths[i] = p.Time
		if byDistance {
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

// superlatives returns the words for the top and the bottom of an axis.
func superlatives(y chart.Axis) (most, least string) {
	if y.Quantity == units.Pace || y.Quantity == units.Speed {
		return "fastest", "slowest"
	}
	return "highest", "lowest"
}

// barFigures returns the highest and the lowest bar. A partial split does not
// compete, and is named if it would have won.
func barFigures(y chart.Axis, d laps.Division, bars []chart.Bar) string {
	var whole, partial []int
	for i, bar := range bars {
		switch {
		case math.IsNaN(y.Style.Convert(y.Quantity, bar.Value)): // a rest has no pace
		case bar.Partial && d.Split.Method != laps.ByLap:
			partial = append(partial, i)
		default:
			whole = append(whole, i)
		}
	}
	if len(whole) < 2 {
		return ""
	}
	byValue := func(i, j int) int { return cmp.Compare(bars[i].Value, bars[j].Value) }
	lowest, highest := slices.MinFunc(whole, byValue), slices.MaxFunc(whole, byValue)
	most, least := superlatives(y)
	word := func(label string, i int) string {
		name := render.TextIf(bars[i].Partial, "part of ") + format.PartName(d.Split, d.Parts[i])
		return label + " " + y.Text(bars[i].Value) + " (" + name + ")"
	}
	figures := []string{word(most, highest), word(least, lowest)}
	for _, i := range partial {
		if byValue(i, highest) > 0 || byValue(i, lowest) < 0 {
			figures = append(figures, word("not counting", i))
		}
	}
	return format.Dots(figures...)
}
