package plots

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func plotStreams(s selection, args Args) (Plot, error) {
	// The view has the panels of the whole activity, so that none comes or goes with a zoom.
	scope := s
	if s.interactive() {
		scope = s.within(s.Set.All())
	}
	keys, note, err := scope.keys(streams.Speed, streams.HeartRate, streams.Power, streams.Cadence, streams.Altitude)
	if err != nil {
		return Plot{}, err
	}
	over, err := s.over(args.Over, streams.Time)
	if err != nil {
		return Plot{}, err
	}
	reduced := chart.Reduce(s.Set, s.Span, over, keys, s.columns(len(keys)))
	recorded := s.recordedLaps()
	stack := chart.Stack{X: s.axis(over), SectionName: "Lap", Sections: s.sections(recorded, over)}
	for i, span := range reduced.Spans {
		stack.Columns = append(stack.Columns, chart.Column{
			From: reduced.Edges[i], To: reduced.Edges[i+1], At: reduced.X[i],
			Label: format.Dots(s.whereIs(span), lapAt(recorded, span.First)), Samples: &span,
		})
	}
	p := Plot{detail: s.detail(reduced, over), next: s.RangeCall("get_streams", "mode", "features")}
	p.lines = []string{"📈 Streams over " + over.String() + ". " + p.detail, note}
	for i, k := range keys {
		line := reduced.Line(i, chart.ColorOf(s.unsmoothed(k)))
		line.Fill = k == streams.Altitude
		figures, faults := s.figures(k), s.faults(k)
		panel := chart.Panel{Y: s.axis(k), Color: line.Color, Short: line.Fill, Layers: []chart.Layer{line}}
		panel.Notes = []string{format.Dots(figures, faults)}
		stack.Panels = append(stack.Panels, panel)
		p.lines = append(p.lines, format.Dots(s.title(k)+": "+figures, faults, s.offTheScale(k, panel.Y)))
	}
	p.Drawing = stack
	if s.interactive() {
		p.Subtitle = scope.subtitle()
		p.zoom = s.zoomIn(recorded, over)
		p.ask = s.askAbout("this range", s.Span)
	}
	return p, nil
}

// columns returns how many columns each line is merged into, if a chart has so many lines.
// In the view, none is narrower than a pointer can tell apart.
func (c Canvas) columns(lines int) int {
	const roomy = 4 // so many lines fit in a frame with all their points
	if c.interactive() {
		return min(c.points, c.width/2, c.points*roomy/lines)
	}
	return c.points
}

// whereIs says when and where the middle of a column is, or how long its pause.
func (s selection) whereIs(span streams.Span) string {
	if span.Len() == 0 {
		return "paused " + format.Period(s.Set, streams.Span{First: span.Last, Last: span.First}, s.Style)
	}
	middle := (span.First + span.Last) / 2
	var clock, distance string
	if s.Set.Has(streams.Time) {
		clock = units.Clock(s.Set.At(streams.Time, middle))
	}
	if s.Set.At(streams.Distance, s.Set.Len()-1) > 0 {
		distance = s.Style.Format(units.Distance, s.Set.At(streams.Distance, middle))
	}
	return format.Dots(clock, distance)
}

// axes returns those of time and distance that advance in the selection.
func (s selection) axes() []streams.Key {
	return slices.DeleteFunc([]streams.Key{streams.Time, streams.Distance}, func(k streams.Key) bool {
		return !(s.Set.At(k, s.Span.Last) > s.Set.At(k, s.Span.First))
	})
}

// over returns the horizontal axis: the one named, else the preferred one, else the other.
// In the view a name is only a preference, as a zoom may end where the athlete stood still.
func (s selection) over(name string, preferred streams.Key) (streams.Key, error) {
	axes := s.axes()
	named, isNamed := streams.ParseKey(name)
	switch {
	case len(axes) == 0:
		return 0, errors.New("neither time nor distance advances here, so there is nothing to draw along")
	case isNamed && slices.Contains(axes, named):
		return named, nil
	case isNamed && !s.interactive():
		err := fmt.Errorf("no %s was recorded here", named)
		return 0, toolkit.WithCalls(err, s.RangeCall("plot", "over", axes[0].String()))
	case slices.Contains(axes, preferred):
		return preferred, nil
	}
	return axes[0], nil
}

// detail says how much a point of a line stands for.
func (s selection) detail(r chart.Reduction, over streams.Key) string {
	const gaps = "; gaps are pauses or missing readings."
	if r.Width == 0 {
		return "Every sample is drawn" + gaps
	}
	width := units.Fixed(math.Ceil(r.Width), 0) + " s"
	if over == streams.Distance {
		width = s.Style.Format(units.Elevation, max(r.Width, 1))
	}
	return "Lines are means over about " + width + ", pale bands the extremes" + gaps
}

// figures returns the chief figures of a stream, without units.
func (s selection) figures(k streams.Key) string {
	low, high := render.Of(s.Subject, figure.Min, k), render.Of(s.Subject, figure.Max, k)
	if !low.Known() {
		return "no readings"
	}
	mean := s.average(k)
	share := s.coverage(k)
	if share < 0.5 && mean != "" {
		mean += " over " + units.Fixed(max(100*share, 1), 0) + "% of the " + s.Set.Basis()
	}
	switch {
	case k == streams.Altitude:
		gain := render.Get(s.Subject, figure.Gain)
		climbed := render.TextIf(gain.Known(), "gain "+gain.Number()+gain.AsRecorded())
		return format.Dots(s.labelled("min", low), s.labelled("max", high), climbed)
	case s.isPace(k) && (s.isStanding(high) || s.Of(figure.Avg, k).V == 0):
		return "standing still"
	case s.isPace(k):
		return format.Dots(mean, s.labelled("fastest", high))
	case low.V == 0:
		return format.Dots(mean, s.labelled("max", high))
	}
	return format.Dots(mean, s.labelled("min", low), s.labelled("max", high))
}

// isStanding reports whether a stream's figure is a speed too low to be a pace.
func (s selection) isStanding(f render.Figure) bool {
	return f.Known() && s.isPace(f.Args.Stream) && math.IsNaN(s.Style.Convert(units.Pace, f.V))
}

// labelled returns a stream's figure behind a label, or nothing if there is none to show.
func (s selection) labelled(label string, f render.Figure) string {
	number := s.Style.Number(s.Set.Info(f.Args.Stream).Quantity, f.V)
	return render.TextIf(f.Known() && !s.isStanding(f), label+" "+number+f.AsRecorded())
}

// average returns the mean of a stream, labelled.
func (s selection) average(k streams.Key) string {
	return s.labelled("avg", render.Of(s.Subject, figure.Avg, k))
}

// faults says how many sensor faults a stream's line leaves out.
func (s selection) faults(k streams.Key) string {
	var n int
	for _, fault := range s.Set.Faults(k) {
		if fault.Span.Intersect(s.Span).Len() > 0 {
			n++
		}
	}
	return render.TextIf(n > 0, format.Plural(n, "sensor fault", "sensor faults")+" left out")
}

// offTheScale says what a pace's line does not show.
func (s selection) offTheScale(k streams.Key, y chart.Axis) string {
	low := render.Of(s.Subject, figure.Min, k)
	off := s.isPace(k) && (low.V < y.Slowest || s.isStanding(low))
	return render.TextIf(off, "any standing is shaded grey; the slowest moments are off the scale")
}
