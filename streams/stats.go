package streams

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// Samples yields the index and weight of each sample in the spans that counts
// towards a statistic of the stream: it has weight and a true reading.
func (s *Set) Samples(k Key, spans ...Span) iter.Seq2[int, float64] {
	values := s.Values(k)
	skipZero := s.skipsZero(k)
	return func(yield func(int, float64) bool) {
		for _, sp := range spans {
			for i := sp.First + 1; values != nil && i <= sp.Last; i++ {
				v, w := values[i], s.weights[i]
				if w > 0 && !math.IsNaN(v) && (v != 0 || !skipZero) && !yield(i, w) {
					return
				}
			}
		}
	}
}

// Runs returns the longest stretches of the spans in which every step is one of
// [Set.Samples]. Loops over runs need no test for each sample, and are faster.
func (s *Set) Runs(k Key, spans ...Span) []Span {
	values := s.Values(k)
	skipZero := s.skipsZero(k)
	if values == nil {
		return nil
	}
	runs := make([]Span, 0, len(spans))
	for _, sp := range spans {
		first := sp.First
		weights := s.weights[:max(sp.Last+1, 0)]
		for i, values := sp.First+1, values[:len(weights)]; i < len(weights); i++ {
			if v := values[i]; weights[i] > 0 && (v > 0 || v < 0 || v == 0 && !skipZero) {
				continue
			}
			if i-1 > first {
				runs = append(runs, Span{first, i - 1})
			}
			first = i
		}
		if sp.Last > first {
			runs = append(runs, Span{first, sp.Last})
		}
	}
	return runs
}

// steps returns the values and weights of a run's steps, in slices of one length.
func (s *Set) steps(values []float64, run Span) (_, weights []float64) {
	weights = s.weights[run.First+1 : run.Last+1]
	return values[run.First+1:][:len(weights)], weights
}

// Extremes returns the samples with the lowest and the highest true reading in
// the spans, the earliest of equals, or -1 and -1 if they have none. Like
// Strava's maxima they include standing still.
func (s *Set) Extremes(k Key, spans ...Span) (lowest, highest int) {
	both := onceIfWhole(s, k, spans, func() (both [2]int) {
		both[0], both[1] = s.extremes(k, spans)
		return both
	})
	return both[0], both[1]
}

func (s *Set) extremes(k Key, spans []Span) (lowest, highest int) {
	values := s.Values(k)
	skipZero := s.skipsZero(k)
	lowest, highest = -1, -1
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, sp := range spans {
		for i := sp.First; values != nil && i <= sp.Last; i++ {
			v := values[i]
			if v == 0 && skipZero {
				continue
			}
			if v < lo {
				lo, lowest = v, i
			}
			if v > hi {
				hi, highest = v, i
			}
		}
	}
	return lowest, highest
}

// Peak returns the highest true reading in a span, or NaN if it has none.
func (s *Set) Peak(k Key, sp Span) float64 {
	if _, highest := s.Extremes(k, sp); highest >= 0 {
		return s.At(k, highest)
	}
	return math.NaN()
}

// SD returns the weighted standard deviation √(Σ w·(x-m)² / Σ w) over
// [Set.Samples], or NaN if there are none.
func (s *Set) SD(k Key, spans ...Span) float64 {
	values := s.Values(k)
	runs := s.Runs(k, spans...)
	if len(runs) == 0 {
		return math.NaN()
	}
	// Measuring from one of the samples keeps the one-pass formula accurate.
	origin := values[runs[0].Last]
	var sum, squares, weight float64
	for _, run := range runs {
		x, w := s.steps(values, run)
		for i := range w {
			d := x[i] - origin
			sum += w[i] * d
			squares += w[i] * d * d
			weight += w[i]
		}
	}
	return math.Sqrt(max(0, squares/weight-(sum/weight)*(sum/weight)))
}

// Quantiles returns, for each p from 0 to 1, the least reading x such that the
// [Set.Samples] at or below x hold at least the share p of the weight. Without
// samples every quantile is NaN. The time is linear in the samples.
func (s *Set) Quantiles(k Key, ps []float64, spans ...Span) []float64 {
	values := s.Values(k)
	runs := s.Runs(k, spans...)
	out := slices.Repeat([]float64{math.NaN()}, len(ps))
	lo, hi := math.Inf(1), math.Inf(-1)
	total, n := 0.0, 0
	for _, run := range runs {
		x, w := s.steps(values, run)
		for i, v := range x {
			total += w[i]
			if v < lo || v > hi { // seldom, and cheaper than min and max
				lo, hi = min(lo, v), max(hi, v)
			}
		}
		n += len(x)
	}
	if n == 0 {
		return out
	}
	// Sorting everything is the slow way: a histogram finds the bucket that
	// holds each quantile, and only those buckets are sorted.
	buckets := make([]float64, min(n/8+1, 4096))
	scale := 0.0
	if hi > lo {
		scale = float64(len(buckets)-1) / (hi - lo)
	}
	bucket := func(v float64) int { return max(0, min(int((v-lo)*scale), len(buckets)-1)) }
	for _, run := range runs {
		x, w := s.steps(values, run)
		for i, v := range x {
			buckets[bucket(v)] += w[i]
		}
	}
	type reading struct{ value, weight float64 }
	members := make([][]reading, len(buckets))
	where := make([]int, len(ps))    // the bucket of each quantile
	need := make([]float64, len(ps)) // the weight that it takes from that bucket
	for j, p := range ps {
		need[j] = p*total - total*1e-12
		for last := bucket(hi); where[j] < last && (buckets[where[j]] < need[j] || buckets[where[j]] == 0); where[j]++ {
			need[j] -= buckets[where[j]]
		}
		members[where[j]] = []reading{}
	}
	for _, run := range runs {
		x, w := s.steps(values, run)
		for i, v := range x {
			switch m := &members[bucket(v)]; {
			case *m == nil:
			case len(*m) > 0 && (*m)[len(*m)-1].value == v:
				(*m)[len(*m)-1].weight += w[i]
			default:
				*m = append(*m, reading{v, w[i]})
			}
		}
	}
	for j := range ps {
		m := members[where[j]]
		slices.SortFunc(m, func(a, b reading) int { return cmp.Compare(a.value, b.value) })
		for _, r := range m {
			out[j] = r.value
			need[j] -= r.weight
			if need[j] <= 0 {
				break
			}
		}
	}
	return out
}

// climbThreshold is the change of altitude, in metres, that is more than noise.
const climbThreshold = 3

// Climbing returns the metres gained and lost in the spans, or NaN without
// altitude. It holds a reference altitude, and counts a change, moving the
// reference, once it exceeds 3 m. Height that changed during a pause is not
// counted. The spans are joined end to end, so that short ones add up.
func (s *Set) Climbing(spans ...Span) (gain, loss float64) {
	both := onceIfWhole(s, Altitude, spans, func() (both [2]float64) {
		both[0], both[1] = s.climbing(spans)
		return both
	})
	return both[0], both[1]
}

func (s *Set) climbing(spans []Span) (gain, loss float64) {
	altitude := s.Values(Altitude)
	pending, seen := 0.0, false // pending is the change since the reference
	for _, sp := range spans {
		ref := math.NaN()
		for i := sp.First; altitude != nil && i <= sp.Last; i++ {
			if s.time != nil && i > sp.First && s.recorded[i] == 0 && s.time[i] > s.time[i-1] {
				ref, pending = math.NaN(), 0
			}
			switch d := altitude[i] - ref; {
			case math.IsNaN(altitude[i]):
			case math.IsNaN(ref):
				ref, seen = altitude[i]-pending, true
			case d > climbThreshold:
				gain += d
				ref, pending = altitude[i], 0
			case d < -climbThreshold:
				loss -= d
				ref, pending = altitude[i], 0
			default:
				pending = d
			}
		}
	}
	if !seen {
		return math.NaN(), math.NaN()
	}
	return gain, loss
}
