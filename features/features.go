// Package features describes a stream in a few figures, and compares laps.
//
// It would rather say too little than too much. Neighbouring samples of a
// workout are nearly the same, so ordinary regression finds a "significant"
// trend in up to 93% of series that have none, and textbook change-point and
// outlier rules fire hundreds of times in a steady hour. The tests here allow
// for that persistence, and every finding must also be large enough for an
// athlete to notice. Results are plain values in the streams' own units.
package features

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Stream is what is worth knowing about one stream over a span. Positions are
// sample indices.
type Stream struct {
	Key      streams.Key
	Mean     streams.Average
	Min, Max int // -1 if the span has no true reading
	// SoundMax is Max, unless that is a [Glitch]: then it is the highest
	// reading outside the glitches.
	SoundMax      int
	SD            float64
	P10, P50, P90 float64
	Trend         Trend           // not for altitude and grade
	Spikes        []Spike         // highest first
	Steps         []Step          // most telling first
	Turns         []Turn          // for altitude, in order
	Gain, Loss    float64         // for altitude
	Faults        []streams.Fault // in order, cut to the span
	// Shape is true samples that trace the stream, most telling first, so that
	// any prefix is a coarser outline. The ends and the extremes come first.
	Shape []int
}

// describe returns the features of a measured stream.
func describe(set *streams.Set, k streams.Key, span streams.Span) Stream {
	s := Stream{Key: k, Mean: set.Mean(k, span), SD: set.SD(k, span), Gain: math.NaN(), Loss: math.NaN()}
	for _, f := range set.Faults(k) {
		f.Span = f.Span.Intersect(span)
		if f.Span.Len() > 0 {
			s.Faults = append(s.Faults, f)
		}
	}
	s.Min, s.Max = set.Extremes(k, span)
	s.SoundMax = s.Max
	q := set.Quantiles(k, []float64{0.1, 0.5, 0.9}, span)
	s.P10, s.P50, s.P90 = q[0], q[1], q[2]
	if s.Max < 0 {
		return s
	}
	counted := seriesOf(set, k, span)
	s.Shape = counted.shape(s.Min, s.Max)
	switch {
	case k == streams.Altitude:
		s.Gain, s.Loss = set.Climbing(span)
		s.Turns = turns(set, span, set.At(k, s.Max)-set.At(k, s.Min))
	case k != streams.Grade && set.Has(streams.Time): // terrain has no effort to analyse
		s.Steps = counted.steps()
		s.Trend = TrendOf(set, k, span)
		if len(s.Steps) > 0 && s.Trend.Confidence == High {
			s.Trend.Confidence = Medium // no test tells a step from a drift
		}
		if k != streams.Temperature {
			s.Spikes = spikes(set, k, span, s.P50, s.P90)
			s.SoundMax = soundMax(set, k, span, s.Spikes)
		}
	}
	return s
}
