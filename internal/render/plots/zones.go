package plots

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotZones draws the time in each zone of heart rate, power and pace.
func plotZones(s selection, _ Args) (Plot, error) {
	usual := []streams.Key{streams.HeartRate}
	if s.Set.Gait() == units.Cycling {
		usual = append(usual, streams.Power)
	}
	if _, why := s.Profile.Pace(); why == analysis.Supported {
		usual = append(usual, streams.Speed)
	}
	keys, note, err := s.keys(usual...)
	if err != nil {
		return Plot{}, err
	}
	var shares chart.Shares
	var lacking []string
	detail := "Time in zones, of " + s.Set.Basis() + " with a reading."
	lines := []string{"📊 " + detail, note}
	for _, k := range keys {
		zones, why := s.Profile.Zones(k)
		if !s.Set.Has(streams.Time) {
			why = analysis.NoTime
		}
		if why != analysis.Supported {
			because := render.Because(why, zones.Threshold)
			lacking = append(lacking, "there are no zones of "+s.plainNames(k)+", as "+because)
			continue
		}
		origin := render.ZonesOrigin(zones, s.Style)
		rows := s.zoneRows(zones)
		shares = append(shares, chart.Group{Label: s.axis(k).Label, Note: "zones from " + origin, Rows: rows})
		var figures []string
		for _, row := range rows {
			figures = append(figures, row.Name+" "+row.Figure)
		}
		lines = append(lines, s.title(k)+", from "+origin+": "+format.Commas(figures...))
	}
	if shares == nil {
		return Plot{}, errors.New(lacking[0])
	}
	return Plot{
		Figure: chart.Figure{Drawing: shares}, lines: append(lines, format.Warnings(lacking...)), detail: detail,
		next: s.RangeCall("analyze_activity", "aspects", []string{"zones"}),
	}, nil
}

// zoneRows returns a bar for each zone, the hardest in the lightest colour.
func (s selection) zoneRows(zones profile.Zones) (rows []chart.Row) {
	times := zones.Times(s.Set, s.Span)
	total := max(floats.Sum(times), 1e-9)
	for i, seconds := range times {
		share := units.Fixed(100*seconds/total, 0)
		if share == "0" && seconds > 0 {
			share = "<1"
		}
		rows = append(rows, chart.Row{
			Name:   fmt.Sprint("Z", i+1),
			Range:  render.ZoneBounds(zones, i, s.Style),
			Figure: units.Duration(seconds) + " (" + share + "%)",
			Value:  seconds,
			Color:  chart.Ramp(float64(i) / float64(max(len(times)-1, 1))),
		})
	}
	return rows
}
