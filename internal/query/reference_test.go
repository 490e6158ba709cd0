package query_test

import (
	"math"
	"slices"
)

// This file answers queries the slow and plain way, from a recording's raw
// numbers, one sample at a time. It shares no code with the product.

// A raw is a recording as a device wrote it. NaN is a missing reading.
type raw struct {
	time, distance []float64
	readings       map[string][]float64 // heartrate, cadence, watts, grade, speed
	moving         []float64            // nil if not recorded
	timer          []float64            // nil if not known
	lapEnds        []int
}

const longestStep = 30 // s; a longer one is a pause

func (r *raw) step(i int) float64 { return r.time[i] - r.time[i-1] }

func (r *raw) recorded(i int) float64 {
	switch {
	case r.timer != nil:
		return r.timer[i]
	case r.step(i) > longestStep:
		return 0
	}
	return r.step(i)
}

func (r *raw) weight(i int) float64 {
	if i == 0 || r.timer == nil && r.moving != nil && r.moving[i] == 0 {
		return 0
	}
	return r.recorded(i)
}

func (r *raw) paused(i int) bool { return r.step(i) > longestStep }

// A truth is yes, no, or unknown for want of a reading, ordered so that "and"
// is min, "or" is max and "not" is negation.
type truth int

const no, unknown, yes truth = -1, 0, 1

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// A predicate judges sample i, or the step that ends at it.
type predicate func(i int, step bool) truth

// A pick is the samples, and the steps by their last sample, of one group.
type pick struct{ samples, steps []int }

// stretches splits steps into unbroken runs.
func (r *raw) stretches(steps []int, pausesBreak bool) (all [][]int) {
	for n, i := range steps {
		if n == 0 || steps[n-1] != i-1 || pausesBreak && r.paused(i) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], i)
	}
	return all
}

func (r *raw) duration(steps []int) (sum float64) {
	for _, i := range steps {
		sum += r.weight(i)
	}
	return sum
}

func (r *raw) covered(steps []int) (sum float64) {
	for _, i := range steps {
		sum += r.distance[i] - r.distance[i-1]
	}
	return sum
}

func (r *raw) counts(name string, i int) bool {
	v := r.readings[name][i]
	return !math.IsNaN(v) && (v != 0 || name != "cadence")
}

// seconds returns a stream with one value for every counted second.
func (r *raw) seconds(name string, steps []int) (values []float64) {
	for _, i := range steps {
		if r.counts(name, i) {
			values = append(values, slices.Repeat([]float64{r.readings[name][i]}, int(r.weight(i)))...)
		}
	}
	return values
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func covariance(xs, ys []float64) float64 {
	products, mx, my := make([]float64, len(xs)), mean(xs), mean(ys)
	for i := range xs {
		products[i] = (xs[i] - mx) * (ys[i] - my)
	}
	return mean(products)
}

func percentile(values []float64, percent int) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return slices.Sorted(slices.Values(values))[max((percent*len(values)+99)/100, 1)-1]
}

func (r *raw) speed(steps []int) float64 {
	if r.duration(steps) == 0 {
		return math.NaN()
	}
	paused := func(i int) bool { return r.recorded(i) == 0 }
	return r.covered(slices.DeleteFunc(slices.Clone(steps), paused)) / r.duration(steps)
}

func (r *raw) correlation(a, b string, steps []int) float64 {
	both := slices.DeleteFunc(slices.Clone(steps), func(i int) bool { return !r.counts(a, i) || !r.counts(b, i) })
	xs, ys := r.seconds(a, both), r.seconds(b, both)
	return covariance(xs, ys) / math.Sqrt(covariance(xs, xs)*covariance(ys, ys))
}

// extreme returns the first sample at which sign times the reading is greatest, or -1.
func (r *raw) extreme(name string, samples []int, sign float64) int {
	at := -1
	for _, i := range samples {
		if r.counts(name, i) && (at < 0 || sign*r.readings[name][i] > sign*r.readings[name][at]) {
			at = i
		}
	}
	return at
}

// joinedOverPauses joins two stretches where a step with a pause is all that parts them.
func (r *raw) joinedOverPauses(stretches [][]int) (joined [][]int) {
	next := -1 // the step after the stretch before
	for _, steps := range stretches {
		if next >= 0 && steps[0] <= next+1 && r.step(next) > r.recorded(next) {
			last := len(joined) - 1
			joined[last] = slices.Compact(slices.Concat(joined[last], []int{next}, steps))
		} else {
			joined = append(joined, steps)
		}
		next = slices.Max(steps) + 1
	}
	return joined
}

// bestPower tries every window of whole seconds within a stretch. A pause is zeros.
func (r *raw) bestPower(stretches [][]int, window int) float64 {
	best := math.NaN()
	for _, steps := range stretches {
		var watts []float64
		for _, i := range steps {
			watts = append(watts, make([]float64, int(r.step(i)-r.recorded(i)))...)
			watts = append(watts, slices.Repeat([]float64{r.readings["watts"][i]}, int(r.recorded(i)))...)
		}
		for from := 0; from+window <= len(watts); from++ {
			if m := mean(watts[from : from+window]); !(m <= best) {
				best = m
			}
		}
	}
	return best
}
