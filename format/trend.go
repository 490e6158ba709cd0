package format

import (
	"fmt"
	"math"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Trend returns a stream's trend in words, with its interval and p-value, or
// nothing if it could not be tested. From an hour up it is given per hour, and
// below that as the change over the tested time.
func Trend(t features.Trend, k streams.Key, style units.Style) string {
	return TrendIn(t, k.Quantity(style.Gait), style)
}

// TrendIn is [Trend] for any stream of a quantity.
func TrendIn(t features.Trend, q units.Quantity, style units.Style) string {
	const aboutAnHour = 3590 // s
	seconds, per := 3600.0, "per hour"
	if t.Seconds+t.WarmUp < aboutAnHour {
		seconds, per = t.Seconds, "over "+units.Duration(t.Seconds)
	}
	change := style.Delta(q, t.Slope*seconds, t.Level)
	margin := math.Abs(style.Delta(q, t.Margin*seconds, t.Level))
	if t.Confidence == features.Untested || math.IsNaN(change) {
		return ""
	}
	if t.Slope == 0 && t.Margin == 0 {
		return "none, the reading is constant"
	}
	places := style.Finer(q, t.Level, decimals(max(math.Abs(change), margin)))
	unit := style.Unit(q)
	if q == units.Pace {
		unit = "s" + unit
	}
	size := join(" ", []string{units.Signed(change, places), unit, per})
	if t.WarmUp > 0 {
		size += " after the first " + units.Duration(t.WarmUp)
	}
	interval := fmt.Sprintf("95%% CI %s to %s, %s",
		units.Fixed(change-margin, places), units.Fixed(change+margin, places), pValue(t.P))
	switch t.Confidence {
	case features.High:
		return fmt.Sprintf("%s (%s, high confidence)", size, interval)
	case features.Medium:
		return fmt.Sprintf("%s (%s, medium confidence)", size, interval)
	}
	return fmt.Sprintf("not distinguishable from wander (%s, %s)", size, interval)
}

func pValue(p float64) string {
	switch {
	case p >= 0.1:
		return "p = " + units.Fixed(p, 2)
	case p >= 0.001:
		return "p = " + units.Fixed(p, 3)
	}
	return "p < 0.001"
}

// decimals returns the places that give a difference about two significant digits.
func decimals(x float64) int {
	if math.Abs(x) < 9.95 {
		return 1
	}
	return 0
}
