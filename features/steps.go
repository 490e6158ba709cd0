package features

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/mcp-strava/mcp-strava/internal/stats"
)

// A Step is a sustained change of level.
type Step struct {
	At            int     // about where the new level begins
	Before, After float64 // the means of the levels on either side
	Seconds       float64 // how long the new level holds
}

const (
	stepBin     = 10   // s
	maxStepBins = 1000 // segmenting is quadratic when nothing changes
	sustained   = 60   // s for which a level must hold
)

// steps finds the changes of level that are at least twice what an athlete
// would notice and three times the noise, and that happen within minutes, which
// a slow drift does not.
func (s series) steps() []Step {
	total := s.weight
	bins := s.blocks(int(min(maxStepBins, total/stepBin+1)))
	shortest := max(2, int(math.Round(sustained*float64(len(bins))/total)))
	if total == 0 || len(bins) < 2*shortest {
		return nil
	}
	y, jumps := make([]float64, len(bins)), make([]float64, len(bins)-1)
	for i, b := range bins {
		y[i] = b.mean
		if i > 0 {
			jumps[i-1] = math.Abs(y[i] - y[i-1])
		}
	}
	const medianJump = 0.6745 * math.Sqrt2 // between two draws of normal noise, in SDs
	noise := stats.Median(jumps) / medianJump
	least := max(2*s.set.Info(s.key).Notable, 3*noise)
	penalty := max(2*noise*noise*math.Log(float64(len(y))), least*least*float64(shortest)/2)
	edges := segment(y, penalty, shortest)

	var found []Step
	for e := 1; e < len(edges)-1; e++ {
		from, at, to := edges[e-1], edges[e], edges[e+1]
		before, after := stat.Mean(y[from:at], nil), stat.Mean(y[at:to], nil)
		nearby := stat.Mean(y[at:min(to, at+2*shortest)], nil) - stat.Mean(y[max(from, at-2*shortest):at], nil)
		if math.Abs(after-before) >= least && nearby/(after-before) >= 0.5 {
			step := Step{At: bins[at].span.First, Before: before, After: after}
			for _, b := range bins[at:to] {
				step.Seconds += b.weight
			}
			found = append(found, step)
		}
	}
	telling := func(s Step) float64 { return math.Abs(s.After-s.Before) * math.Sqrt(s.Seconds) }
	slices.SortStableFunc(found, func(a, b Step) int { return cmp.Compare(telling(b), telling(a)) })
	return found
}

// segment returns the edges, from 0 to len(y), of the segments of at least the
// shortest length that minimise the squared error about each one's mean plus a
// penalty for each. It is PELT (Killick, Fearnhead and Eckley, 2012).
func segment(y []float64, penalty float64, shortest int) []int {
	sums := floats.CumSum(make([]float64, len(y)+1), append([]float64{0}, y...))
	// The sum of squares is the same for every segmentation, so it is left out.
	cost := func(from, to int) float64 {
		return -(sums[to] - sums[from]) * (sums[to] - sums[from]) / float64(to-from)
	}
	best, last := make([]float64, len(y)+1), make([]int, len(y)+1)
	type candidate struct{ start, expires int }
	var candidates []candidate
	for to := shortest; to <= len(y); to++ {
		if start := to - shortest; start == 0 || start >= shortest {
			candidates = append(candidates, candidate{start, math.MaxInt})
		}
		best[to] = math.Inf(1)
		for _, c := range candidates {
			if total := best[c.start] + cost(c.start, to) + penalty; total < best[to] {
				best[to], last[to] = total, c.start
			}
		}
		// A start that is beaten now stays beaten, once the winner may be used.
		kept := candidates[:0]
		for _, c := range candidates {
			if best[c.start]+cost(c.start, to) > best[to] {
				c.expires = min(c.expires, to+shortest)
			}
			if c.expires > to+1 {
				kept = append(kept, c)
			}
		}
		candidates = kept
	}
	edges := []int{len(y)}
	for at := len(y); at > 0; at = last[at] {
		edges = append(edges, last[at])
	}
	slices.Reverse(edges)
	return edges
}
