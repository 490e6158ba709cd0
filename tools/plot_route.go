package tools

import (
	"context"
	"errors"
	"math"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotRoute draws the track's outline, coloured by one stream.
func (c *call) plotRoute(_ context.Context, s selection, args plotArgs) (plotted, error) {
	route := chart.NewRoute(s.Set, s.span)
	if route == nil {
		return plotted{}, withCalls(errors.New("there is no GPS track here"), s.rangeCall("plot"))
	}
	route.Axis.Style = s.style
	p := plotted{Figure: chart.Figure{Drawing: route}, next: s.rangeCall("get_streams", "mode", "features")}
	p.lines = []string{"🗺️ The route's outline, north up, without a map; a thin straight line is a stretch without GPS."}
	k, err := s.plotKey(args, streams.Speed, streams.HeartRate, streams.Altitude)
	if err != nil {
		if args.Keys == nil {
			err = nil // the outline alone will do
		}
		return p, err
	}
	// A few stops or sprints would otherwise take most of the colours.
	ends := s.Set.Quantiles(k, []float64{0.1, 0.95}, s.span)
	if math.IsNaN(ends[0]) {
		return p, nil
	}
	route.Values, route.Axis, route.Low, route.High = chart.Readings(s.Set, k, s.span), s.plotAxis(k), ends[0], ends[1]
	route.Axis.Slowest = s.plotSlowest()
	direction := "low"
	if route.Axis.Quantity == units.Pace || route.Axis.Quantity == units.Speed {
		direction = "slow"
	}
	p.lines = append(p.lines,
		"Coloured from dark blue ("+direction+") to yellow; grey has no reading.",
		format.Labelled(route.Axis.Label+":", s.plotFigures(k)))
	return p, nil
}
