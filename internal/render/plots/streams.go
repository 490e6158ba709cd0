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
	"github.com/mcp-strava/mcp-strava/internal/view"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	plotColumns = 360 // about two page units each
	plotMaxLaps = 120 // more are grouped
)

// plotUsualKeys are the streams that are drawn unless others are named.
func plotUsualKeys() []streams.Key {
	return []streams.Key{streams.Speed, streams.HeartRate, streams.Power, streams.Cadence, streams.Altitude}
}

func plotStreams(s selection, args Args) (Plot, error) {
	keys, note, err := s.plotKeys(args.Keys, plotUsualKeys()...)
	if err != nil {
		return Plot{}, err
	}
	over, err := s.plotOver(args.Over, streams.Time)
	if err != nil {
		return Plot{}, err
	}
	reduced := chart.Reduce(s.Set, s.Span, over, keys, plotColumns)
	stack := chart.Stack{X: s.plotAxis(over), Sectors: "Lap"}
	for _, lap := range s.plotLapMarks() {
		stack.Sections = append(stack.Sections, chart.Section{From: s.Set.At(over, lap.Span.First), To: s.Set.At(over, lap.Span.Last), Label: plotLapLabel(lap)})
	}
	lines := []string{"📈 Streams over " + over.String() + ". " + s.plotDetail(reduced, over), note}
	slowest := s.plotSlowest()
	for i, k := range keys {
		panel := chart.Panel{Y: s.plotAxis(k), Color: chart.ColorOf(k), Note: s.plotFigures(k), Short: k == streams.Altitude}
		line := reduced.Line(i, panel.Color)
		line.Fill, panel.Y.Slowest = k == streams.Altitude, slowest
		panel.Layers = []chart.Layer{line}
		stack.Panels = append(stack.Panels, panel)
		lines = append(lines, format.Dots(panel.Y.Label+": "+panel.Note, s.plotOmissions(k, slowest)))
	}
	request := view.Request{ID: s.Activity.ID, Keys: render.KeyNames(keys), Over: over.String(), First: s.Span.First, Last: s.Span.Last}
	return Plot{
		Figure: chart.Figure{Drawing: stack}, lines: lines, meta: map[string]any{view.RequestKey: request},
		next: s.RangeCall("get_streams", "mode", "features"),
	}, nil
}

// plotAxes returns those of time and distance that advance in the selection.
func (s selection) plotAxes() []streams.Key {
	return slices.DeleteFunc([]streams.Key{streams.Time, streams.Distance}, func(k streams.Key) bool {
		return !(s.Set.At(k, s.Span.Last) > s.Set.At(k, s.Span.First))
	})
}

// plotOver returns the horizontal axis: the one named, else the preferred one, else the other.
func (s selection) plotOver(name string, preferred streams.Key) (streams.Key, error) {
	axes := s.plotAxes()
	named, isNamed := streams.ParseKey(name)
	switch {
	case len(axes) == 0:
		return 0, errors.New("neither time nor distance advances here, so there is nothing to draw along")
	case isNamed && !slices.Contains(axes, named):
		return 0, toolkit.WithCalls(fmt.Errorf("no %s was recorded here", named), s.RangeCall("plot", "over", axes[0].String()))
	case isNamed:
		return named, nil
	case slices.Contains(axes, preferred):
		return preferred, nil
	}
	return axes[0], nil
}

// plotLapMarks returns the recorded laps within the selection, if there are several.
func (s selection) plotLapMarks() []laps.Part {
	d, err := laps.Cut(s.Recording, s.Span, laps.Split{}, s.Style.System)
	if err != nil || d.Split.Method != laps.ByLap {
		return nil
	}
	return plotGrouped(d.Parts)
}

func plotGrouped(parts []laps.Part) []laps.Part {
	return laps.Group(parts, (len(parts)+plotMaxLaps-1)/plotMaxLaps)
}

func plotLapLabel(p laps.Part) string { return format.PartLabel(laps.Split{Method: laps.ByLap}, p) }

// plotDetail says how much a point of a line stands for.
func (s selection) plotDetail(r chart.Reduction, over streams.Key) string {
	if r.Width == 0 {
		return "Every sample is drawn; gaps are pauses or missing readings."
	}
	width := units.Fixed(math.Ceil(r.Width), 0) + " s"
	if over == streams.Distance {
		width = s.Style.Format(units.Elevation, max(r.Width, 1))
	}
	return "Lines are means over about " + width + ", pale bands the extremes; gaps are pauses or missing readings."
}

// plotFigures returns the chief figures of a stream, without units.
func (s selection) plotFigures(k streams.Key) string {
	low, high := render.Of(s.Subject, figure.Min, k), render.Of(s.Subject, figure.Max, k)
	if !low.Known() {
		return "no readings"
	}
	mean := s.plotAverage(k)
	if share := s.plotCoverage(k); share < 0.5 && mean != "" {
		mean += " over " + units.Fixed(max(100*share, 1), 0) + "% of the " + s.Set.Basis()
	}
	switch {
	case k == streams.Altitude:
		return format.Dots(labelled("min", low), labelled("max", high), labelled("gain", render.Get(s.Subject, figure.Gain)))
	case high.Args.Pace:
		return format.Dots(mean, labelled("fastest", high))
	case low.V == 0:
		return format.Dots(mean, labelled("max", high))
	}
	return format.Dots(mean, labelled("min", low), labelled("max", high))
}

// labelled returns a figure behind a label, or nothing if there is none to show.
func labelled(label string, f render.Figure) string {
	return render.TextIf(f.Known() && f.Number() != "stopped", label+" "+f.Number()+f.AsRecorded())
}

// plotAverage returns the mean of a stream, labelled.
func (s selection) plotAverage(k streams.Key) string {
	return labelled("avg", render.Of(s.Subject, figure.Avg, k))
}

// plotOmissions says what a stream's line does not show as it was recorded.
func (s selection) plotOmissions(k streams.Key, slowest float64) string {
	var notes []string
	faults := slices.DeleteFunc(slices.Clone(s.Set.Faults(k)), func(f streams.Fault) bool { return f.Span.Intersect(s.Span).Len() < 1 })
	if len(faults) > 0 {
		notes = append(notes, format.Plural(len(faults), "sensor fault", "sensor faults")+" left out")
	}
	if lowest, _ := s.Set.Extremes(k, s.Span); k.Quantity(s.Set.Gait()) == units.Pace && lowest >= 0 && s.Set.At(k, lowest) < slowest {
		notes = append(notes, "stops and the slowest moments lie on the floor")
	}
	return format.Dots(notes...)
}
