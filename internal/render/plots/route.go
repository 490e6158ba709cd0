package plots

import (
	"errors"
	"math"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotRoute draws the track's outline, coloured by one stream.
func plotRoute(s selection, args Args) (Plot, error) {
	route := chart.NewRoute(s.Set, s.Span)
	if route == nil {
		return Plot{}, toolkit.WithCalls(errors.New("there is no GPS track here"), s.RangeCall("plot"))
	}
	const piecesInAnImage, piecesPerPoint = 20_000, 5
	route.Axis.Style = s.Style
	route.Pieces = piecesInAnImage
	if s.interactive() {
		recorded := s.recordedLaps()
		route.Pieces = piecesPerPoint * s.points
		route.Describe = func(i int) string {
			i += s.Span.First
			return format.Dots(s.whereIs(streams.Span{First: i, Last: i}), lapAt(recorded, i))
		}
	}
	p := Plot{Figure: chart.Figure{Drawing: route}, next: s.RangeCall("get_streams", "mode", "features")}
	p.lines = []string{
		"🗺️ The route's outline, north up, without a map; a thin straight line is a stretch without GPS.",
	}
	k, err := s.key(args, streams.Speed, streams.HeartRate, streams.Altitude)
	if err != nil {
		if args.Keys == nil {
			err = nil // the outline alone will do
		}
		return p, err
	}
	// A few stops or sprints would otherwise take most of the colours.
	ends := s.Set.Quantiles(k, []float64{0.1, 0.95}, s.Span)
	if math.IsNaN(ends[0]) {
		return p, nil
	}
	route.Values = chart.Readings(s.Set, k, s.Span)
	route.Low, route.High = ends[0], ends[1]
	route.Axis = s.axis(k)
	direction := "low"
	if route.Axis.Quantity == units.Pace || route.Axis.Quantity == units.Speed {
		direction = "slow"
	}
	p.detail = s.title(k) + ": " + s.figures(k)
	p.lines = append(p.lines, "Coloured from dark blue ("+direction+") to yellow; grey has no reading.", p.detail)
	return p, nil
}
