package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Heart is the three heart rates that TRIMP needs.
type Heart struct {
	Rest, Threshold, Max float64
	Female               bool
}

// TRIMP returns Banister's training impulse for some seconds at one heart rate:
//
//	minutes · x · a · e^(b·x)   x = (bpm − rest) / (max − rest), within 0 to 1
//
// with a = 0.64 and b = 1.92, or 0.86 and 1.67 for women.
func (h Heart) TRIMP(bpm, seconds float64) float64 {
	a, b := 0.64, 1.92
	if h.Female {
		a, b = 0.86, 1.67
	}
	x := max(0, min(1, (bpm-h.Rest)/(h.Max-h.Rest)))
	return seconds / 60 * x * a * math.Exp(b*x)
}

// Stress puts a TRIMP on the scale of TSS, where an hour at threshold is 100.
func (h Heart) Stress(trimp float64) float64 { return 100 * trimp / h.TRIMP(h.Threshold, 3600) }

// A Histogram is the seconds spent at each whole heart rate from Lowest up.
type Histogram struct {
	Lowest  int
	Seconds []float64
}

// HeartHistogram returns the time at each heart rate, with the weights of the mean.
func HeartHistogram(s *streams.Set, spans ...streams.Span) Histogram {
	lowest, highest := s.Extremes(streams.HeartRate, spans...)
	if lowest < 0 {
		return Histogram{}
	}
	values := s.Values(streams.HeartRate)
	whole := func(i int) int { return int(values[i] + 0.5) }
	h := Histogram{Lowest: whole(lowest), Seconds: make([]float64, whole(highest)-whole(lowest)+1)}
	for i, w := range s.Samples(streams.HeartRate, spans...) {
		h.Seconds[whole(i)-h.Lowest] += w
	}
	return h
}

// TRIMP adds up [Heart.TRIMP] over the histogram.
func (g Histogram) TRIMP(h Heart) (sum float64) {
	for i, seconds := range g.Seconds {
		if seconds > 0 {
			sum += h.TRIMP(float64(g.Lowest+i), seconds)
		}
	}
	return sum
}
