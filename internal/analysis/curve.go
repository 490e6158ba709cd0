package analysis

import (
	"math"
	"sort"
)

// A curve is a piecewise linear function y of x, which never decreases.
type curve struct {
	x, y    []float64
	covered []float64 // how much of x so far had readings; nil if all of it counts
}

// between returns the part of c from one of its knots to another.
func (c curve) between(from, to float64) curve {
	i, j := sort.SearchFloat64s(c.x, from), sort.SearchFloat64s(c.x, to)+1
	if c.covered != nil {
		c.covered = c.covered[i:j]
	}
	return curve{c.x[i:j], c.y[i:j], c.covered}
}

// steepest returns the start and the mean slope of the window of the given width
// in which sign·slope is greatest. One end of that window lies on a knot, so two
// passes, one for each end, see every candidate.
func (c curve) steepest(width, sign float64) (from, slope float64, ok bool) {
	const tie = 1e-9 // slopes that are so close are equal, and the earlier one wins
	x, y := c.x, c.y
	// rise is what col gains from knot i to the share f of the way from knot j to k.
	rise := func(col []float64, i, j, k int, f float64) float64 { return col[j] + f*(col[k]-col[j]) - col[i] }
	best := math.Inf(-1)
	aligned := true
	offer := func(start, gain, over float64) {
		if over < windowCoverage*width-slack {
			return
		}
		if v := sign * gain / over; v > best+tie || v > best-tie && start < from {
			best, from, ok = v, start, true
		}
	}
	lastEnd := 0 // the knot at which the last window ended
	for i, j := 0, 1; i < len(x) && x[i]+width <= x[len(x)-1]+slack; i++ {
		end := x[i] + width
		for j < len(x)-1 && (j <= i || x[j] < end-slack) {
			j++
		}
		f, over := 0.0, width
		if x[j] > end+slack {
			f = (x[j] - end) / (x[j] - x[j-1])
		}
		aligned = aligned && f == 0 && (i == 0 || j == lastEnd+1)
		lastEnd = j
		if c.covered != nil {
			over = rise(c.covered, i, j, j-1, f)
		}
		if gain := rise(y, i, j, j-1, f); sign*gain >= (best-tie)*over || !ok {
			offer(x[i], gain, over)
		}
	}
	if aligned && lastEnd == len(x)-1 { // evenly sampled: the second pass would see the same windows
		return from, sign * best, ok
	}
	for i, j := 0, 1; j < len(x); j++ {
		start := x[j] - width
		if start < x[0]-slack {
			continue
		}
		for i < j-1 && x[i+1] <= start+slack {
			i++
		}
		f, over := 0.0, width
		if x[i] < start-slack {
			f = (start - x[i]) / (x[i+1] - x[i])
		}
		if c.covered != nil {
			over = -rise(c.covered, j, i, i+1, f)
		}
		if gain := -rise(y, j, i, i+1, f); sign*gain >= (best-tie)*over || !ok {
			offer(max(start, x[0]), gain, over)
		}
	}
	return from, sign * best, ok
}

// binned returns the mean slope of c in each whole bin between two values of x.
func (c curve) binned(from, to, width float64) []float64 {
	bins := make([]float64, int((to-from)/width))
	j := 1
	at := func(x float64) float64 {
		for j < len(c.x)-1 && c.x[j] < x {
			j++
		}
		if c.x[j] == c.x[j-1] {
			return c.y[j]
		}
		return c.y[j] - (c.y[j]-c.y[j-1])*(c.x[j]-x)/(c.x[j]-c.x[j-1])
	}
	var before float64
	for i := range bins {
		if i == 0 {
			before = at(from)
		}
		after := at(from + float64(i+1)*width)
		bins[i], before = (after-before)/width, after
	}
	return bins
}
