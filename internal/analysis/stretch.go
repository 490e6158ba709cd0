package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Stretch is a span with the figures by which it is judged. Those that were
// not measured are NaN.
type Stretch struct {
	Span streams.Span
	streams.Totals
	Speed     float64
	Adjusted  float64 // grade-adjusted speed, on foot
	Power     float64 // from a meter
	HeartRate float64
	Cadence   float64
	Rise      float64 // m from start to end
}

// stretchOf returns the figures of a span.
func stretchOf(rec *activity.Recording, sp streams.Span) Stretch {
	s := rec.Set
	st := Stretch{
		Span: sp, Totals: s.Totals(sp), Adjusted: math.NaN(), Power: math.NaN(),
		Speed:     s.Mean(streams.Speed, sp).Value,
		HeartRate: s.Mean(streams.HeartRate, sp).Value,
		Cadence:   s.Mean(streams.Cadence, sp).Value,
		Rise:      rise(s, sp),
	}
	if s.Gait() == units.OnFoot {
		st.Adjusted = GradeAdjustedSpeed(s, sp)
	}
	if !rec.Activity.EstimatedPower {
		st.Power = s.Mean(streams.Power, sp).Value
	}
	return st
}
