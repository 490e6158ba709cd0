package analysis

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// minPacing is the least counted time, in seconds, that has a pacing.
const minPacing = 120

// A Pacing is a span cut into parts of equal distance.
type Pacing struct {
	Reason           Reason // why there are no parts
	Halves, Quarters []streams.Share
}

// PacingOf cuts a span into halves and quarters of equal distance, leaving out
// what drifted by at a standstill, as speed does.
func PacingOf(s *streams.Set, sp streams.Span) Pacing {
	whole := s.Totals(sp)
	quarters := s.Shares(sp, 4)
	empty := func(q streams.Share) bool { return q.Span.Len() < 2 || !(q.Seconds > 0) }
	switch {
	case !s.Has(streams.Time):
		return Pacing{Reason: NoTime}
	case !(whole.Distance > 0):
		return Pacing{Reason: NoDistance}
	case whole.Counted < minPacing || slices.ContainsFunc(quarters, empty):
		return Pacing{Reason: TooShort}
	case quarters == nil:
		return Pacing{Reason: NoDistance}
	}
	return Pacing{Halves: s.Shares(sp, 2), Quarters: quarters}
}

// Rise returns the metres from a span's first altitude to its last, or NaN if
// readings are missing for over a tenth of it at either end.
func Rise(s *streams.Set, sp streams.Span) float64 {
	first := sp.First
	last := sp.Last
	reach := sp.Len() / 10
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
	credited := travelled(s)
	d := s.Values(streams.Distance)
	recorded := s.Recorded()
	for i := sp.First + 1; credited != nil && i <= sp.Last; i++ {
		if recorded[i] > 0 {
			metres += (d[i] - d[i-1]) - (credited[i] - credited[i-1])
		}
	}
	return metres
}

// change returns by how many percent to is above from.
func change(from, to float64) float64 { return 100 * (to/from - 1) }
