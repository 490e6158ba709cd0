package streams

import (
	"math"
	"sort"
)

// A Span is the samples First to Last, both included, as in Strava's laps.
//
// It covers the steps between them, so the weight of sample First belongs to
// the span before, and neighbouring spans may share a boundary sample without
// counting any second twice.
type Span struct{ First, Last int }

// Len returns the number of samples in the span.
func (sp Span) Len() int { return sp.Last - sp.First + 1 }

// Intersect returns the samples that two spans share; Len is below 1 if none.
func (sp Span) Intersect(other Span) Span {
	return Span{max(sp.First, other.First), min(sp.Last, other.Last)}
}

// All returns the span of every sample.
func (s *Set) All() Span { return Span{0, s.n - 1} }

// Search returns the first sample at which an axis (Time or Distance) has
// reached v, or Len if it never does or was not recorded.
func (s *Set) Search(axis Key, v float64) int {
	col := s.Values(axis)
	if col == nil {
		return s.n
	}
	return sort.SearchFloat64s(col, v)
}

// Totals is how long and how far some spans are. A figure that the recording
// cannot give is NaN.
type Totals struct {
	Elapsed  float64 // s, pauses included
	Recorded float64 // s, without pauses
	Moving   float64 // s, without pauses or standing still
	Counted  float64 // s that means cover; see [Set.Basis]
	Distance float64 // m
}

// Totals adds up the spans.
func (s *Set) Totals(spans ...Span) Totals {
	return onceIfWhole(s, Time, spans, func() Totals { return s.totals(spans) })
}

func (s *Set) totals(spans []Span) Totals {
	var t Totals
	var recorded, counted, underway float64 // kept in registers
	moving := s.given(Moving)
	if s.Basis() == "recording time" {
		moving = nil
	}
	for _, sp := range spans {
		if kept := sp.Intersect(s.Kept()); kept.Len() > 0 {
			t.Elapsed += s.At(Time, kept.Last) - s.At(Time, kept.First)
		}
		t.Distance += s.At(Distance, sp.Last) - s.At(Distance, sp.First)
		for i := sp.First + 1; i <= sp.Last; i++ {
			recorded += s.recorded[i]
			counted += s.weights[i]
			if moving == nil || moving[i] != 0 {
				underway += s.recorded[i]
			}
		}
	}
	t.Recorded, t.Counted, t.Moving = recorded, counted, underway
	if nan := math.NaN(); s.time == nil {
		t.Elapsed, t.Recorded, t.Moving, t.Counted = nan, nan, nan, nan
	}
	return t
}
