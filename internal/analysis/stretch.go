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
		Rise:      s.At(streams.Altitude, sp.Last) - s.At(streams.Altitude, sp.First),
	}
	if s.Gait() == units.OnFoot {
		st.Adjusted = GradeAdjustedSpeed(s, sp)
	}
	if !rec.Activity.EstimatedPower {
		st.Power = s.Mean(streams.Power, sp).Value
	}
	return st
}

// minPacing is the least counted time, in seconds, that has a pacing.
const minPacing = 120

// A Pacing is how speed and effort were spread over the distance.
type Pacing struct {
	Reason   Reason // why there is nothing else
	Whole    Stretch
	Halves   [2]Stretch
	Quarters [4]Stretch
	Quarter  float64 // m in each
}

// PacingOf cuts a span into halves and quarters of equal distance, leaving out
// what drifted by at a standstill, as speed does.
func PacingOf(rec *activity.Recording, sp streams.Span) Pacing {
	s := rec.Set
	p := Pacing{Whole: stretchOf(rec, sp)}
	switch {
	case !s.Has(streams.Time):
		return Pacing{Reason: NoTime}
	case !(p.Whole.Distance > 0):
		return Pacing{Reason: NoDistance}
	case p.Whole.Counted < minPacing:
		return Pacing{Reason: TooShort}
	}
	cuts := [5]int{0: sp.First, 4: sp.Last}
	p.Quarter = p.Whole.Speed * p.Whole.Counted / 4
	d, recorded := s.Values(streams.Distance), s.Recorded()
	for i, q, metres := sp.First+1, 1, 0.0; i <= sp.Last; i++ {
		if recorded[i] > 0 {
			metres += d[i] - d[i-1]
		}
		for ; q < 4 && metres >= float64(q)*p.Quarter-slack; q++ {
			cuts[q] = i
		}
	}
	for q := range p.Quarters {
		if p.Quarters[q] = stretchOf(rec, streams.Span{First: cuts[q], Last: cuts[q+1]}); !(p.Quarters[q].Speed > 0) {
			return Pacing{Reason: TooShort}
		}
	}
	for h := range p.Halves {
		p.Halves[h] = stretchOf(rec, streams.Span{First: cuts[2*h], Last: cuts[2*h+2]})
	}
	return p
}

// Change returns by how many percent the second half's speed, grade-adjusted
// speed and power are above the first's.
func (p Pacing) Change() (speed, adjusted, power float64) {
	a, b := p.Halves[0], p.Halves[1]
	return change(a.Speed, b.Speed), change(a.Adjusted, b.Adjusted), change(a.Power, b.Power)
}

func change(from, to float64) float64 { return 100 * (to/from - 1) }
