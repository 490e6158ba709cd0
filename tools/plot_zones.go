package tools

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotZones draws the time in each zone of heart rate and of power.
func (c *call) plotZones(ctx context.Context, s selection, args plotArgs) (plotted, error) {
	usual := []streams.Key{streams.HeartRate}
	if s.Set.Gait() == units.Cycling {
		usual = append(usual, streams.Power)
	}
	keys, note, err := s.plotKeys(args.Keys, usual...)
	if err != nil {
		return plotted{}, err
	}
	var shares chart.Shares
	var lacking []string
	lines := []string{"📊 Time in zones, of " + s.Set.Basis() + " with a reading.", note}
	for _, k := range keys {
		zones, ok := c.zones(ctx, s.Activity, k, thresholdArgs{})
		if !ok || !s.Set.Has(streams.Time) {
			lacking = append(lacking, s.plotNoZones(k))
			continue
		}
		times := zones.Times(s.Set, s.span)
		total := max(floats.Sum(times), 1e-9)
		group := chart.Group{Label: s.plotAxis(k).Label, Note: "zones from " + zonesOrigin(zones)}
		var figures []string
		for i, seconds := range times {
			row := chart.Row{Name: fmt.Sprint("Z", i+1), Range: zoneBounds(zones, i), Value: seconds}
			share := units.Fixed(100*seconds/total, 0)
			if share == "0" && seconds > 0 {
				share = "<1"
			}
			row.Figure = units.Duration(seconds) + " (" + share + "%)"
			group.Rows, figures = append(group.Rows, row), append(figures, row.Name+" "+row.Figure)
		}
		shares, lines = append(shares, group), append(lines, group.Label+", from "+zonesOrigin(zones)+": "+format.Commas(figures...))
	}
	if shares == nil {
		return plotted{}, errors.New(lacking[0])
	}
	return plotted{
		Figure: chart.Figure{Drawing: shares}, lines: append(lines, format.Warnings(lacking...)),
		next: s.rangeCall("analyze_activity", "aspects", []string{"zones"}),
	}, nil
}

// plotNoZones says why a stream has no time in zones.
func (s selection) plotNoZones(k streams.Key) string {
	switch {
	case !s.Set.Has(streams.Time):
		return "this recording has no time stream, so it has no time in zones"
	case k == streams.HeartRate:
		return "zones of heart rate need a threshold: set MCP_STRAVA_MAX_HR or MCP_STRAVA_THRESHOLD_HR"
	case k == streams.Power && s.Set.Gait() == units.Cycling:
		return "power zones need an FTP: set MCP_STRAVA_FTP"
	}
	return "there are zones of heart rate and of cycling power, and none of this " + k.String()
}
