package workout

import (
	"cmp"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func (a analyzer) zones() aspectView {
	var heart, power, pace string
	if a.Set.Has(streams.HeartRate) {
		heart = a.zonesIn(streams.HeartRate, "❤️ Heart-rate zones", analysis.HeartRateReason(a.Set, a.Span))
	}
	_, noFTP := a.Profile.FTP()
	if a.Set.Has(streams.Power) && (a.asked || heart == "" || noFTP != analysis.NotCycling) {
		power = a.zonesIn(streams.Power, "⚡ Power zones", analysis.PowerReason(a.Recording, a.Span))
	}
	_, noPace := a.Profile.Pace()
	wanted := noPace == analysis.Supported || noPace == analysis.NoPace && (a.asked || heart == "")
	if a.Set.Has(streams.Speed) && wanted {
		pace = a.zonesIn(streams.Speed, "💨 Pace zones", analysis.Supported)
	}
	none := "🎯 Zones: not given, as no heart rate was recorded, and no power."
	return fixedView(cmp.Or(format.Lines(heart, power, pace), none))
}

// zonesIn returns the time in the zones of one stream, or why there is none.
func (a analyzer) zonesIn(k streams.Key, title string, sensor analysis.Reason) string {
	switch {
	case !a.Set.Has(streams.Time):
		return a.declined(title, analysis.NoTime)(0)
	case sensor != analysis.Supported && sensor != analysis.PatchyHeartRate: // gaps do not spoil the time in zones
		return a.declined(title, sensor)(0)
	}
	z, why := a.Profile.Zones(k)
	if why != analysis.Supported {
		return a.declined(title, why, z.Threshold)(0)
	}
	times := z.Times(a.Set, a.Span)
	total := floats.Sum(times)
	rows := make([][]string, len(times))
	for i, seconds := range times {
		share := render.Percent(100*seconds/total, 0)
		rows[i] = []string{"Z" + strconv.Itoa(i+1), render.ZoneBounds(z, i, a.Style), units.Duration(seconds), share}
	}
	header := []string{"zone", format.UnitName(a.Style, k.Quantity(a.Set.Gait())), a.Set.Basis(), "share"}
	title += render.TextIf(figure.Doubts(a.Activity, k), " (doubted)")
	return format.Lines(title+", from "+render.ZonesOrigin(z, a.Style), format.Table(header, rows))
}
