package plots

import (
	"slices"
	"strconv"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/view"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

const (
	mostBars    = 120 // more laps are grouped
	mostChoices = 600 // of laps in the view's list
)

// recordedLaps returns the laps of the whole recording, if there are several.
func (s selection) recordedLaps() []laps.Part {
	parts, _ := laps.Recorded(s.Recording)
	if len(parts) < 2 {
		return nil
	}
	return parts
}

func grouped(parts []laps.Part, most int) []laps.Part {
	return laps.Group(parts, (len(parts)+most-1)/most)
}

// drawable returns a lap's samples, with a neighbour if it has only one.
func drawable(span streams.Span) streams.Span {
	if span.Len() > 1 {
		return span
	}
	first := max(span.First-1, 0)
	return streams.Span{First: first, Last: first + 1}
}

// sections returns the laps that reach into the selection.
func (s selection) sections(recorded []laps.Part, over streams.Key) (sections []chart.Section) {
	shown := slices.DeleteFunc(slices.Clone(recorded), func(p laps.Part) bool {
		// A neighbour may share the sample at either end.
		return p.Span.Intersect(s.Span).Len() < min(p.Span.Len(), 2)
	})
	if len(shown) == 0 {
		return nil
	}
	for _, lap := range grouped(shown, mostBars) {
		sections = append(sections, chart.Section{
			From: s.Set.At(over, lap.Span.First), To: s.Set.At(over, lap.Span.Last),
			Label: format.PartLabel(laps.Split{Method: laps.ByLap}, lap), Samples: drawable(lap.Span),
		})
	}
	return sections
}

// lapIndex returns the place of the first lap that does not end before a sample.
func lapIndex(recorded []laps.Part, sample int) int {
	i, _ := slices.BinarySearchFunc(recorded, sample, func(p laps.Part, sample int) int { return p.Span.Last - sample })
	return i
}

// lapAt names the lap that a sample is in, if any.
func lapAt(recorded []laps.Part, sample int) string {
	i := lapIndex(recorded, sample)
	if i == len(recorded) || recorded[i].Span.First > sample {
		return ""
	}
	return "lap " + strconv.Itoa(recorded[i].Number)
}

// zoomIn returns where the selection is in its recording.
func (s selection) zoomIn(recorded []laps.Part, over streams.Key) *view.Zoom {
	z := &view.Zoom{
		First: s.Span.First, Last: s.Span.Last, Samples: s.Set.Len(),
		Over: over.String(), Axes: render.KeyNames(s.axes()), Laps: []view.Lap{},
	}
	var name string
	first := max(0, min(lapIndex(recorded, s.Span.First)-mostChoices/2, len(recorded)-mostChoices))
	for _, lap := range recorded[first:min(first+mostChoices, len(recorded))] {
		span := drawable(lap.Span)
		z.Laps = append(z.Laps, view.Lap{Number: lap.Number, First: span.First, Last: span.Last})
		if span == s.Span {
			name = "Lap " + strconv.Itoa(lap.Number)
		}
	}
	z.Range = format.Dots(name, format.Extent(s.Set, s.Span, s.Style),
		format.Labelled("elapsed", render.Get(s.Subject, figure.Elapsed).Text()),
		format.Labelled("distance", render.Get(s.Subject, figure.Distance).Text()),
		format.Plural(s.Span.Len(), "sample", "samples"))
	return z
}
