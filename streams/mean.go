package streams

import "math"

// minCoverage is the share of samples that need a power reading for a mean:
// a power dropout is recorded as zeros, and would pass for easy going.
const minCoverage = 0.7

// An Average is a mean with what is needed to trust it.
type Average struct {
	// Value is the mean as Strava shows it, or NaN if there is none.
	Value float64
	// Clean is the mean without any fault. It differs from Value where Strava
	// counts one: the zeros of a power dropout, and a heart rate that is stuck.
	Clean float64
	// Coverage is the share, from 0 to 1, of the counted samples that have a reading.
	Coverage float64
}

// Mean returns the mean of a stream over the spans. It is the one mean that
// every tool uses:
//
//	Σ w[i]·x[i] / Σ w[i]   over First < i ≤ Last, with w from [Set.Weights]
//
// Missing and impossible readings are left out. As on Strava, cadence leaves
// zeros out, and power keeps them and counts a brief gap as zero; with readings
// in under 70% of its samples power has no Value, nor have heart rate and cadence
// with a signal for under a quarter of the time. Speed is distance over time
// where both were recorded, so its reciprocal is the true mean pace.
func (s *Set) Mean(k Key, spans ...Span) Average {
	return onceIfWhole(s, k, spans, func() Average { return s.mean(k, spans) })
}

func (s *Set) mean(k Key, spans []Span) Average {
	values, counted := s.Values(k), s.Values(k)
	if k != Time && k != Distance {
		counted = s.column(k).counted
	}
	var sum, weight float64        // of what Strava counts
	var clean, cleanWeight float64 // of the true readings
	var samples, readings int
	skipZero := s.skipsZero(k)
	for _, sp := range spans {
		if values == nil {
			break
		}
		if sp.First == 0 { // the very first sample has no weight, but it is a sample
			samples++
			if !math.IsNaN(values[0]) {
				readings++
			}
		}
		if sp.Len() < 2 {
			continue
		}
		x, weights := s.steps(values, sp)
		recorded, _ := s.steps(counted, sp)
		for i, w := range weights {
			if w == 0 {
				continue
			}
			samples++
			if v := x[i]; !math.IsNaN(v) {
				readings++
				if v == 0 && skipZero {
					continue
				}
				clean += w * v
				cleanWeight += w
			}
			if v := recorded[i]; !math.IsNaN(v) {
				sum += w * v
				weight += w
			}
		}
	}
	avg := Average{
		Value:    sum / weight,
		Clean:    clean / cleanWeight,
		Coverage: float64(readings) / float64(max(samples, 1)),
	}
	switch {
	case k == Power && avg.Coverage < minCoverage:
		avg.Value = math.NaN()
	case (k == HeartRate || k == Cadence) && avg.Coverage < leastSignal && s.signal(k, spans) < leastSignal:
		avg.Value, avg.Clean = math.NaN(), math.NaN()
	case k == Speed && s.time != nil && s.At(Distance, s.n-1) > s.At(Distance, 0):
		avg.Value = s.distanceOverTime(spans)
		avg.Clean = avg.Value
		if values == nil {
			avg.Coverage = 1
		}
	}
	return avg
}

// distanceOverTime returns the distance outside pauses over the counted time. As
// on Strava, that includes the ground covered in a step that is marked as not
// moving, which with sparse samples is the run-in to every stop.
func (s *Set) distanceOverTime(spans []Span) float64 {
	var metres, seconds float64
	distance := s.Values(Distance)
	for _, sp := range spans {
		for i := sp.First + 1; i <= sp.Last; i++ {
			if s.recorded[i] > 0 {
				metres += distance[i] - distance[i-1]
				seconds += s.weights[i]
			}
		}
	}
	if seconds == 0 {
		return math.NaN()
	}
	return metres / seconds
}
