package plots

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotZones draws the time in each zone of heart rate, power and pace.
func plotZones(s selection, args Args) (Plot, error) {
	usual := []streams.Key{streams.HeartRate}
	if s.Set.Gait() == units.Cycling {
		usual = append(usual, streams.Power)
	}
	if _, why := s.Profile.Pace(); why == analysis.Supported {
		usual = append(usual, streams.Speed)
	}
	keys, note, err := s.plotKeys(args.Keys, usual...)
	if err != nil {
		return Plot{}, err
	}
	var shares chart.Shares
	var lacking []string
	lines := []string{"📊 Time in zones, of " + s.Set.Basis() + " with a reading.", note}
	for _, k := range keys {
		zones, why := s.Profile.Zones(k)
		if !s.Set.Has(streams.Time) {
			why = analysis.NoTime
		}
		if why != analysis.Supported {
			lacking = append(lacking, "there are no zones of "+k.String()+", as "+render.Because(why, zones.Threshold))
			continue
		}
		times := zones.Times(s.Set, s.Span)
		total := max(floats.Sum(times), 1e-9)
		group := chart.Group{Label: s.plotAxis(k).Label, Note: "zones from " + render.ZonesOrigin(zones, s.Style)}
		var figures []string
		for i, seconds := range times {
			row := chart.Row{Name: fmt.Sprint("Z", i+1), Range: render.ZoneBounds(zones, i, s.Style), Value: seconds}
			share := units.Fixed(100*seconds/total, 0)
			if share == "0" && seconds > 0 {
				share = "<1"
			}
			row.Figure = units.Duration(seconds) + " (" + share + "%)"
			group.Rows, figures = append(group.Rows, row), append(figures, row.Name+" "+row.Figure)
		}
		shares, lines = append(shares, group), append(lines, group.Label+", from "+render.ZonesOrigin(zones, s.Style)+": "+format.Commas(figures...))
	}
	if shares == nil {
		return Plot{}, errors.New(lacking[0])
	}
	return Plot{
		Figure: chart.Figure{Drawing: shares}, lines: append(lines, format.Warnings(lacking...)),
		next: s.RangeCall("analyze_activity", "aspects", []string{"zones"}),
	}, nil
}
