package tools

import (
	"math"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/training"
	"github.com/mcp-strava/mcp-strava/units"
)

// briefDurations are the lengths, in seconds, of the best efforts that an overview shows.
var briefDurations = []float64{5, 60, 300, 1200, 3600}

// effortDuration names a round duration: "30s", "20min", "2h".
func effortDuration(seconds float64) string {
	switch {
	case seconds < 60:
		return units.Fixed(seconds, 0) + "s"
	case seconds <= 3600:
		return units.Fixed(seconds/60, 0) + "min"
	}
	return units.Fixed(seconds/3600, 0) + "h"
}

// effortDistance names a race distance as athletes do, whatever their units.
func effortDistance(metres float64) string {
	switch {
	case metres == units.Mile:
		return "1 mile"
	case metres == training.HalfMarathon:
		return "half marathon"
	case metres == training.Marathon:
		return "marathon"
	case math.Mod(metres, 1000) == 0:
		return units.Fixed(metres/1000, 0) + " km"
	}
	return units.Fixed(metres, 0) + " m"
}

func wattsPerKilo(watts float64, p analysis.Profile) string {
	if !p.Weight.Known() {
		return ""
	}
	return units.Fixed(watts/p.Weight.Value, 1) + " W/kg"
}
