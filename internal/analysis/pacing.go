package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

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
	quarters := s.Shares(sp, 4)
	if quarters == nil {
		return Pacing{Reason: NoDistance}
	}
	p.Quarter = quarters[0].Metres
	for q, share := range quarters {
		if p.Quarters[q] = shareOf(rec, share); share.Span.Len() < 2 || !(share.Seconds > 0) {
			return Pacing{Reason: TooShort}
		}
	}
	for h, share := range s.Shares(sp, 2) {
		p.Halves[h] = shareOf(rec, share)
	}
	return p
}

// shareOf returns a share's figures, its time and speed being those between its exact marks.
func shareOf(rec *activity.Recording, share streams.Share) Stretch {
	st := stretchOf(rec, share.Span)
	speed := share.Metres / share.Seconds
	st.Adjusted, st.Moving = st.Adjusted*speed/st.Speed, st.Moving+share.Seconds-st.Counted
	st.Speed, st.Counted = speed, share.Seconds
	return st
}

// rise returns the metres from a span's first altitude to its last, or NaN if
// readings are missing for over a tenth of it at either end.
func rise(s *streams.Set, sp streams.Span) float64 {
	first, last, reach := sp.First, sp.Last, sp.Len()/10
	for first < sp.First+reach && math.IsNaN(s.At(streams.Altitude, first)) {
		first++
	}
	for last > sp.Last-reach && math.IsNaN(s.At(streams.Altitude, last)) {
		last--
	}
	return s.At(streams.Altitude, last) - s.At(streams.Altitude, first)
}

// Jumped returns the metres of a span, outside pauses, that came faster than the
// sport allows. They are part of its distance and pace, but of no best effort.
func Jumped(s *streams.Set, sp streams.Span) (metres float64) {
	credited, d, recorded := travelled(s), s.Values(streams.Distance), s.Recorded()
	for i := sp.First + 1; credited != nil && i <= sp.Last; i++ {
		if recorded[i] > 0 {
			metres += (d[i] - d[i-1]) - (credited[i] - credited[i-1])
		}
	}
	return metres
}

// Change returns by how many percent the second half's speed, grade-adjusted
// speed and power are above the first's.
func (p Pacing) Change() (speed, adjusted, power float64) {
	a, b := p.Halves[0], p.Halves[1]
	return change(a.Speed, b.Speed), change(a.Adjusted, b.Adjusted), change(a.Power, b.Power)
}

func change(from, to float64) float64 { return 100 * (to/from - 1) }
