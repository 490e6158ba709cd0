package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A curve is a stream's best means, shortest first.
type curve []best

// A best is one point of a curve.
type best struct {
	length chart.Tick // a duration or, for speed, a distance; with a label if the point is to be marked
	value  float64
	where  string // the place or the date at which it was set
	ask    chart.Ask
}

const curveNote = "the best average, pauses included"

// plotBests draws the best mean for every duration or, of speed, for every distance.
func plotBests(s selection, args Args) (Plot, error) {
	k, err := s.curveKey(args)
	if err != nil {
		return Plot{}, err
	}
	ticks, whole := durationTicks(), s.Set.Totals(s.Span).Elapsed
	if k == streams.Speed {
		ticks, whole = distanceTicks(s.Style), s.Set.Totals(s.Span).Distance
	}
	c := s.curve(k, stepsUpTo(ticks, whole))
	y := s.axis(k)
	if len(c) < 2 || c.figures(y) == "" {
		const problem = "there is too little %s here for a curve, which starts at %s and needs a time stream"
		return Plot{}, fmt.Errorf(problem, s.plainNames(k), ticks[0].Label)
	}
	return Plot{
		Figure: chart.Figure{Drawing: curveStack(k, y, []curve{c})},
		lines:  []string{curveLine(s.title(k)), c.figures(y)},
		next:   s.RangeCall("analyze_activity", "aspects", []string{"best_efforts"}),
	}, nil
}

func curveLine(title string) string {
	return "📈 " + title + " curve: " + curveNote + ", on a log scale."
}

func (s selection) curveKey(args Args) (streams.Key, error) {
	if s.Style.Motion() == units.Pace || s.Activity.EstimatedPower {
		return s.key(args, streams.Speed, streams.Power, streams.HeartRate)
	}
	return s.key(args, streams.Power, streams.Speed, streams.HeartRate)
}

// curve returns the selection's best efforts of those lengths that it holds.
func (s selection) curve(k streams.Key, lengths []chart.Tick) (c curve) {
	for _, length := range lengths {
		window := figure.Args{Stream: k, Seconds: length.Value}
		if k == streams.Speed {
			window = figure.Args{Stream: k, Metres: length.Value}
		}
		v := s.Measure(figure.Best, window)
		if v.Known() && !v.Has(figure.Superhuman) {
			where := "from " + format.Moment(s.Set, v.At.First, s.Style)
			c = append(c, best{length, v.V, where, s.askAbout("this effort", v.At)})
		}
	}
	return c
}

// figures returns the marked points, for a caption.
func (c curve) figures(y chart.Axis) string {
	var figures []string
	for _, b := range c {
		figures = append(figures, render.TextIf(b.length.Label != "", b.length.Label+" "+y.Text(b.value)))
	}
	return format.Dots(figures...)
}

// at returns the curve's point of a length.
func (c curve) at(length float64) (best, bool) {
	i := slices.IndexFunc(c, func(b best) bool { return b.length.Value == length })
	if i < 0 {
		return best{}, false
	}
	return c[i], true
}

// curveStack draws one curve, or several over each other.
func curveStack(k streams.Key, y chart.Axis, curves []curve) chart.Stack {
	stack := chart.Stack{X: chart.Axis{Label: "Duration", Log: true}, Columns: curveColumns(k, y.Style, curves)}
	if k == streams.Speed {
		stack.X.Label = "Distance"
	}
	// Records are kept for more durations than an axis has room to name.
	marked := func(length chart.Tick) bool {
		return length.Label != "" && (k == streams.Speed || slices.Contains(durationTicks(), length))
	}
	for _, length := range lengthsOf(curves) {
		if marked(length) {
			stack.X.Ticks = append(stack.X.Ticks, length)
		}
	}
	y.Zero = k == streams.Power
	y.Slowest = 0 // a best is never off the scale
	panel := chart.Panel{Y: y, Color: chart.ColorOf(k), Notes: []string{curveNote}}
	for i, c := range curves {
		line := chart.Line{Color: panel.Color, Fill: len(curves) == 1}
		for _, b := range c {
			line.X, line.Y = append(line.X, b.length.Value), append(line.Y, b.value)
			line.Labels = append(line.Labels, render.TextIf(marked(b.length), y.Text(b.value)))
			line.Texts = append(line.Texts, y.Text(b.value)+" ("+b.where+")")
		}
		if len(curves) > 1 {
			panel.Color, line.Color = chart.Ink, chart.Palette()[i]
			line.Name = overlaid[i].letter
			line.Under = outdone(curves, i)
		}
		panel.Layers = append(panel.Layers, line)
	}
	stack.Panels = []chart.Panel{panel}
	return stack
}

// outdone returns for each point of one curve whether another is above it. Of equals, the first is above.
func outdone(curves []curve, which int) []bool {
	under := make([]bool, len(curves[which]))
	for j, own := range curves[which] {
		for i, c := range curves {
			other, ok := c.at(own.length.Value)
			if ok && (other.value > own.value || other.value == own.value && i < which) {
				under[j] = true
			}
		}
	}
	return under
}

// lengthsOf returns the lengths that any of the curves has, in order.
func lengthsOf(curves []curve) (lengths []chart.Tick) {
	for _, b := range slices.Concat(curves...) {
		lengths = append(lengths, b.length)
	}
	slices.SortFunc(lengths, func(a, b chart.Tick) int { return cmp.Compare(a.Value, b.Value) })
	return slices.Compact(lengths)
}

// curveColumns returns a column for each length, reaching halfway to its neighbours on a log scale.
func curveColumns(k streams.Key, style units.Style, curves []curve) (columns []chart.Column) {
	lengths := lengthsOf(curves)
	for i, length := range lengths {
		at := length.Value
		before := lengths[max(i-1, 0)].Value
		after := lengths[min(i+1, len(lengths)-1)].Value
		name := units.Duration(at)
		if k == streams.Speed {
			name = style.Format(units.Distance, at)
		}
		column := chart.Column{From: math.Sqrt(before * at), To: math.Sqrt(at * after), At: at}
		column.Label = "Best " + cmp.Or(length.Label, name)
		for j, c := range curves {
			b, ok := c.at(at)
			if !ok {
				continue
			}
			if len(curves) > 1 {
				b.ask.About = overlaid[j].letter + "'s effort"
			}
			column.Asks = append(column.Asks, b.ask)
		}
		columns = append(columns, column)
	}
	return columns
}
