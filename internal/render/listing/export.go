package listing

import (
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/export"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// ExportContents says what a file holds, and what of the recording it lacks.
func ExportContents(set *streams.Set, as export.Format) string {
	keys := []streams.Key{
		streams.Time, streams.LatLng, streams.Altitude, streams.HeartRate, streams.Cadence, streams.Power,
	}
	if as == export.TCX {
		keys = append(keys, streams.Distance, streams.Speed)
	} else {
		keys = append(keys, streams.Temperature)
	}
	var held []string
	for _, k := range slices.DeleteFunc(keys, func(k streams.Key) bool { return !set.Has(k) }) {
		held = append(held, strings.ToLower(k.Info(units.Other).Label))
	}
	points := as.Points(set)
	lost := format.Plural(set.Len()-points, "sample", "samples")
	return format.Lines(
		format.Plural(points, "point", "points")+" with "+format.Commas(held...)+".",
		render.TextIf(points < set.Len(), "Left out: "+lost+" without a position. TCX keeps them."),
		render.TextIf(as == export.GPX && set.Has(streams.Time), "GPX holds no laps; TCX does."))
}
