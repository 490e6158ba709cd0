package plots

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/internal/view"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Data returns what the interactive view asks for of a whole recording.
func Data(whole render.Selection, args view.Request) (toolkit.Reply, error) {
	s := selection{whole}
	fail := func(err error) (toolkit.Reply, error) {
		return toolkit.Reply{}, toolkit.WithCalls(err, s.RangeCall("plot"))
	}
	// The panels are those of the whole activity, so that none vanishes on zooming into a dropout.
	keys, _, err := s.plotKeys(args.Keys, plotUsualKeys()...)
	if err != nil {
		return fail(err)
	}
	s.Span = streams.Span{First: args.First, Last: cmp.Or(args.Last, s.Span.Last)}
	if s.Span.First < 0 || s.Span.Last <= s.Span.First || s.Span.Last >= s.Set.Len() {
		return fail(fmt.Errorf("first and last must be two samples from 0 to %d, in order", s.Set.Len()-1))
	}
	s.Selection = s.Within(s.Span)
	preferred, _ := streams.ParseKey(args.Over)
	over, err := s.plotOver("", preferred)
	if err != nil {
		return fail(err)
	}
	for columns := 600; columns > 0; columns /= 2 {
		frame, err := json.Marshal(s.plotFrame(keys, over, columns))
		if err != nil {
			return toolkit.Reply{}, err
		}
		if len(frame) <= view.MaxFrameBytes {
			text := "This feeds the interactive chart and has nothing to read.\nTry: " + s.RangeCall("plot")
			return toolkit.Reply{Text: text, Meta: map[string]any{view.FrameKey: json.RawMessage(frame)}}, nil
		}
	}
	return fail(fmt.Errorf("this range does not fit in %d bytes", view.MaxFrameBytes))
}

// plotFrame returns the selection in about so many columns.
func (s selection) plotFrame(keys []streams.Key, over streams.Key, columns int) view.Frame {
	reduced, whole := chart.Reduce(s.Set, s.Span, over, keys, columns), selection{s.Within(s.Set.All())}
	f := view.Frame{
		Title: format.Shorten(format.Defuse(s.Activity.Name), 200), Subtitle: format.Shorten(whole.plotSubtitle(), 200),
		Range: format.Dots(format.Extent(s.Set, s.Span, s.Style), format.Labelled("elapsed", render.Get(s.Subject, figure.Elapsed).Text()),
			format.Labelled("distance", render.Get(s.Subject, figure.Distance).Text()), format.Plural(s.Span.Len(), "sample", "samples")),
		Detail: s.plotDetail(reduced, over), Question: s.plotQuestion(),
		First: s.Span.First, Last: s.Span.Last, Samples: s.Set.Len(),
		Over: over.String(), DistanceUnit: s.Style.Unit(units.Distance), Laps: []view.Lap{},
	}
	for _, sp := range reduced.Spans {
		f.Starts = append(f.Starts, sp.First)
	}
	place := func(axis streams.Key, v float64) float64 {
		return plotRound(s.Style.Convert(axis.Quantity(s.Set.Gait()), v), 4)
	}
	places := func(axis streams.Key) (values view.Values) {
		if !slices.Contains(s.plotAxes(), axis) {
			return nil
		}
		for i, sp := range reduced.Spans {
			v := (s.Set.At(axis, sp.First) + s.Set.At(axis, sp.Last)) / 2
			if axis == over {
				v = reduced.X[i]
			}
			values = append(values, place(axis, v))
		}
		return values
	}
	f.Time, f.Distance = places(streams.Time), places(streams.Distance)
	for _, lap := range s.plotLapMarks() {
		f.Laps = append(f.Laps, view.Lap{
			Label: plotLapLabel(lap), First: lap.Span.First, Last: lap.Span.Last,
			From: place(over, s.Set.At(over, lap.Span.First)), To: place(over, s.Set.At(over, lap.Span.Last)),
		})
	}
	for i, k := range keys {
		trace := reduced.Traces[i]
		series := view.Series{Key: k.String(), Label: s.plotAxis(k).Label, Figures: s.plotFigures(k), Mean: s.plotShown(k, trace.Mean)}
		if reduced.Width > 0 {
			series.Min, series.Max = s.plotShown(k, trace.Min), s.plotShown(k, trace.Max)
		}
		if series.Pace = k.Quantity(s.Set.Gait()) == units.Pace; series.Pace {
			series.Floor = s.plotShown(k, []float64{s.plotSlowest()})[0]
		}
		f.Series = append(f.Series, series)
	}
	return f
}

// plotShown converts readings to the athlete's units. A pace is 0 when standing still.
func (s selection) plotShown(k streams.Key, readings []float64) view.Values {
	info := k.Info(s.Set.Gait())
	decimals := min(info.Decimals, 1)
	if info.Quantity == units.Pace || info.Quantity == units.Cadence {
		decimals = 0
	}
	shown := make(view.Values, len(readings))
	for i, v := range readings {
		if shown[i] = plotRound(s.Style.Convert(info.Quantity, v), decimals); math.IsNaN(shown[i]) && !math.IsNaN(v) {
			shown[i] = 0
		}
	}
	return shown
}

func plotRound(v float64, decimals int) float64 {
	return math.Round(v*math.Pow10(decimals)) / math.Pow10(decimals)
}

// plotQuestion returns the message that hands the selection to the model, with
// positions that select these very samples. It speaks as the user, so it must
// not hold the activity's name, which anyone may have written.
func (s selection) plotQuestion() string {
	position := func(i int) string {
		switch t := s.Set.At(streams.Time, i); {
		case math.IsNaN(t):
			return strconv.FormatFloat(s.Set.At(streams.Distance, i), 'f', -1, 64) + "m"
		case t != math.Trunc(t):
			return strconv.FormatFloat(t, 'f', -1, 64) + "s"
		default:
			return units.Clock(t)
		}
	}
	return fmt.Sprintf("What happened in activity %s from %s to %s?", s.Activity.ID, position(s.Span.First), position(s.Span.Last))
}
