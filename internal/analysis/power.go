package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

const (
	// npWindow is the length in seconds of normalized power's rolling mean.
	npWindow = 30
	// minCoverage is the share of the time that a sensor must have worked for.
	minCoverage = 0.7
)

// NormalizedPower returns Coggan's normalized power over the spans, and the
// seconds that it covers:
//
//	NP = mean(m⁴)^¼   m being every whole 30 s trailing mean on a 1 s grid
//
// The spans are joined end to end. Zeros stay, and a brief gap counts as zero;
// pauses and dropouts are cut out. NP is NaN under 30 s, and when the meter
// worked for under 70% of the time.
func NormalizedPower(s *streams.Set, spans ...streams.Span) (watts, seconds float64) {
	if !s.Has(streams.Power) || !s.Has(streams.Time) {
		return math.NaN(), 0
	}
	if len(spans) != 1 || spans[0] != s.All() {
		return normalizedPower(s, spans)
	}
	whole := streams.Memo(s, normalizedKey{}, func() (whole [2]float64) {
		whole[0], whole[1] = normalizedPower(s, spans)
		return whole
	})
	return whole[0], whole[1]
}

type normalizedKey struct{}

func normalizedPower(s *streams.Set, spans []streams.Span) (watts, seconds float64) {
	power := BridgedPower(s)
	recorded := s.Recorded()
	weights := s.Weights()
	var roll rolling
	var read, missed float64
	for _, sp := range spans {
		for i := sp.First + 1; i <= sp.Last; i++ {
			if math.IsNaN(power[i]) {
				missed += weights[i]
				continue
			}
			read += weights[i]
			seconds += recorded[i]
			if seconds > streams.MaxSamples {
				return math.NaN(), 0 // weeks without a pause: the clock is wrong
			}
			roll.add(power[i], recorded[i])
		}
	}
	if read < minCoverage*(read+missed) {
		return math.NaN(), seconds
	}
	return roll.normalized(), seconds
}

// Work returns the joules that the true readings of the spans add up to, outside
// pauses, or NaN without time and power. A dropout adds nothing.
func Work(s *streams.Set, spans ...streams.Span) (joules float64) {
	if !s.Has(streams.Power) || !s.Has(streams.Time) {
		return math.NaN()
	}
	power, recorded := s.Values(streams.Power), s.Recorded()
	for _, sp := range spans {
		for i := sp.First + 1; i <= sp.Last; i++ {
			if power[i] > 0 {
				joules += power[i] * recorded[i]
			}
		}
	}
	return joules
}

// rolling resamples steps of any length to seconds, and adds up the fourth
// powers of their 30 s sums.
type rolling struct {
	ring         [npWindow]float64
	seconds      int     // whole seconds so far
	work, filled float64 // of the second under way
	sum, fourth  float64
}

func (r *rolling) add(watts, seconds float64) {
	for r.filled+seconds >= 1-1e-9 {
		part := 1 - r.filled
		second, slot := r.work+watts*part, &r.ring[r.seconds%npWindow]
		r.sum += second - *slot
		*slot, r.work, r.filled = second, 0, 0
		seconds -= part
		r.seconds++
		if r.seconds >= npWindow {
			r.fourth += (r.sum * r.sum) * (r.sum * r.sum)
		}
	}
	r.work += watts * seconds
	r.filled += seconds
}

// normalized returns the fourth-power mean of the 30 s means, or NaN if there are none.
func (r *rolling) normalized() float64 {
	if r.seconds < npWindow {
		return math.NaN()
	}
	return math.Sqrt(math.Sqrt(r.fourth/float64(r.seconds-npWindow+1))) / npWindow
}

type bridgedKey struct{}

// BridgedPower returns power with gaps too brief to be faults as zeros.
func BridgedPower(s *streams.Set) []float64 {
	return streams.Memo(s, bridgedKey{}, func() []float64 {
		power := make([]float64, s.Len())
		for i, v := range s.Values(streams.Power) {
			if !math.IsNaN(v) {
				power[i] = v
			}
		}
		for _, f := range s.Faults(streams.Power) {
			for i := f.Span.First; i <= f.Span.Last; i++ {
				power[i] = math.NaN()
			}
		}
		return power
	})
}
