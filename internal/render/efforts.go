package render

import (
	"math"

	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// BriefDurations are the lengths, in seconds, of the best efforts that an overview shows.
var BriefDurations = []float64{5, 60, 300, 1200, 3600}

// EffortDuration names a round duration: "30s", "20min", "2h".
func EffortDuration(seconds float64) string {
	switch {
	case seconds < 60:
		return units.Fixed(seconds, 0) + "s"
	case seconds <= 3600:
		return units.Fixed(seconds/60, 0) + "min"
	}
	return units.Fixed(seconds/3600, 0) + "h"
}

// EffortDistance names a race distance as athletes do, whatever their units.
func EffortDistance(metres float64) string {
	switch {
	case metres == units.Mile:
		return "1 mile"
	case metres == logbook.HalfMarathon:
		return "half marathon"
	case metres == logbook.Marathon:
		return "marathon"
	case math.Mod(metres, 1000) == 0:
		return units.Fixed(metres/1000, 0) + " km"
	}
	return units.Fixed(metres, 0) + " m"
}

// WattsPerKilo returns power for the weight of that day, or nothing if none is known.
func WattsPerKilo(watts float64, p *profile.Profile) string {
	weight := p.Get(profile.Weight)
	return TextIf(weight.Known(), units.Fixed(watts/weight.Value, 1)+" W/kg")
}
