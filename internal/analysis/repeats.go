package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// Repeats are found without knowing how hard or how long they are. The output
// is cut into work and rest at many levels and time scales; each cut offers
// chains of like bouts; a chain must stand out and look deliberate; and of
// chains that overlap, the one that fits best is kept.
const (
	binSeconds  = 2
	maxBins     = 43200
	minBout     = 8    // s
	likeLength  = 0.2  // how far a repeat's length may be from that of its set
	likeLevel   = 0.3  // and its level, in units of the signal's spread
	longestRest = 1200 // s between the repeats of a set
	stopShare   = 0.3  // of the mean output, up to which a bin is a stop
)

// The levels at which the output is cut, in units of the signal's spread.
const (
	lowestLevel  = 0.3 // under the usual level
	highestLevel = 3   // above it
	levelStep    = 0.15
	sharpness    = 4 // a bin gains in full from one part in so many above the level
)

// boutPrices are the time scales: the seconds of work that a bout must gain to be cut out.
var boutPrices = []float64{5, 14, 45}

// A signal is output in even bins of elapsed time.
type signal struct {
	set    *streams.Set
	output Output
	over   streams.Span
	width  float64 // s per bin
	// spread is how much this output varies with effort, power being 1: it takes
	// far less of a change in speed than in power to make a hard effort.
	spread float64
	bins   []float64
	// Running totals of the bins, and of the bins that are not a stop.
	sum, activeSum, active []float64
}

func newSignal(s *streams.Set, o Output, sp streams.Span, width float64) *signal {
	from, to := s.At(streams.Time, sp.First), s.At(streams.Time, sp.Last)
	g := &signal{set: s, output: o, over: sp, width: max(width, (to-from)/maxBins), spread: o.spread()}
	g.bins = o.integral(s).binned(from, to, g.width)
	n := len(g.bins)
	stop := stopShare * o.mean(s, sp)
	g.sum, g.activeSum, g.active = make([]float64, n+1), make([]float64, n+1), make([]float64, n+1)
	for i, v := range g.bins {
		g.sum[i+1], g.activeSum[i+1], g.active[i+1] = g.sum[i]+v, g.activeSum[i], g.active[i]
		if v > stop {
			g.activeSum[i+1] += v
			g.active[i+1]++
		}
	}
	return g
}

// A bout is the bins from its start up to, not including, its end.
type bout struct{ start, end int }

func (b bout) len() float64              { return float64(b.end - b.start) }
func (b bout) of(sums []float64) float64 { return sums[b.end] - sums[b.start] }
func (g *signal) level(b bout) float64   { return b.of(g.sum) / b.len() }

// A chain is bouts in a row that may be one set of repeats.
type chain struct {
	bouts []bout
	score float64
}

// repeats returns the bouts of work that look deliberate, in order.
func (g *signal) repeats() []bout {
	n := len(g.bins)
	if g.active[n] == 0 {
		return nil
	}
	var chains []chain
	usual := g.activeSum[n] / g.active[n]
	highest := slices.Max(g.bins)
	gains := make([]float64, n)
	top := min(highest, usual*(1+highestLevel*g.spread))
	for level := usual * (1 - lowestLevel*g.spread); level < top; level *= 1 + levelStep*g.spread {
		// Clipping keeps a sprint or a stop from outvoting the minute around it.
		scale := sharpness / (level * g.spread)
		for i, v := range g.bins {
			gains[i] = clip((v - level) * scale)
		}
		for _, seconds := range boutPrices {
			bouts := g.tidy(cut(gains, seconds/g.width))
			chains = g.chains(chains, bouts, true)
			chains = g.chains(chains, bouts, false)
		}
	}
	slices.SortStableFunc(chains, func(a, b chain) int { return cmp.Compare(b.score, a.score) })
	var kept []bout
	taken := make([]bool, n)
	for _, c := range chains {
		extent := taken[c.bouts[0].start:c.bouts[len(c.bouts)-1].end]
		if !slices.Contains(extent, true) {
			for i := range extent {
				extent[i] = true
			}
			kept = append(kept, g.settle(c.bouts)...)
		}
	}
	slices.SortFunc(kept, func(a, b bout) int { return a.start - b.start })
	return kept
}

// settle moves the ends of a chain's bouts, by up to a fifth of their length, to
// where the output comes close to the bout's own level: the level at which they
// were cut may have let in the run-up, or left out a slow start.
func (g *signal) settle(bouts []bout) []bout {
	const (
		mostAbove = 1.05 // times the chain's level, beyond which a bout's own does not count
		// The share of the step up to its level from which a bout has begun. Getting
		// up to speed is part of a short one, which lasts up to shortBout seconds.
		shortShare, longShare, shortBout = 0.6, 0.72, 300
	)
	workLevel, restLevel := g.levels(bouts)
	settled := make([]bout, len(bouts))
	for i, b := range bouts {
		level := min(g.level(b), mostAbove*workLevel)
		reach := int(b.len() / 5)
		share := shortShare
		if b.len()*g.width > shortBout {
			share = longShare
		}
		// end returns the bin, on the way from one to another, at which the bout best ends.
		end := func(from, to, direction int, outside float64) (last int) {
			step := max(level-outside, slack)
			best := math.Inf(-1)
			var sum float64
			for j := from; j != to+direction; j += direction {
				sum += clip(3 * ((g.bins[j]-outside)/step - share))
				if sum > best {
					last, best = j, sum
				}
			}
			return last
		}
		// Outside the chain lie the warm-up and the way home, often harder than a rest.
		lo, hi := max(0, b.start-reach), min(len(g.bins), b.end+reach)
		before, after := restLevel, restLevel
		if i > 0 {
			lo = max(lo, (bouts[i-1].end+b.start+1)/2)
		} else if lo < b.start {
			before = max(before, g.level(bout{lo, b.start}))
		}
		if i+1 < len(bouts) {
			hi = min(hi, (b.end+bouts[i+1].start)/2)
		} else if hi > b.end {
			after = max(after, g.level(bout{b.end, hi}))
		}
		settled[i].start = end(b.start+reach, lo, -1, before)
		settled[i].end = end(b.end-1-reach, hi-1, 1, after) + 1
	}
	return settled
}

// levels returns the mean of the bouts, and of the rests between them.
func (g *signal) levels(bouts []bout) (work, rest float64) {
	var sum, length float64
	for _, b := range bouts {
		sum += b.of(g.sum)
		length += b.len()
	}
	block := bout{bouts[0].start, bouts[len(bouts)-1].end}
	return sum / length, (block.of(g.sum) - sum) / (block.len() - length)
}

// clip limits v to the range from -1 to 1.
func clip(v float64) float64 {
	if v > 1 {
		return 1
	} else if v < -1 {
		return -1
	}
	return v
}

// cut returns the bouts that maximize the sum of their gains less a price for
// each. It is Viterbi's algorithm for two states, in which lead is how far the
// best path that ends in work is ahead of the best that ends in rest.
func cut(gains []float64, price float64) (bouts []bout) {
	lead, open := -price, bout{}
	for i, gain := range gains {
		lead += gain
		switch {
		case lead > 0:
			lead, open.end = 0, i+1
		case lead <= -price:
			if open.end > open.start {
				bouts = append(bouts, open)
			}
			lead, open.start = -price, i+1
		}
	}
	if open.end > open.start {
		bouts = append(bouts, open)
	}
	return bouts
}

// tidy joins bouts across a dip too brief to be a rest, such as a junction, and
// drops those too brief to be work.
func (g *signal) tidy(bouts []bout) []bout {
	const longestDip, dipParts = 60, 16 // s; and one part in so many of the bouts beside it
	out := bouts[:0]
	for _, b := range bouts {
		last := len(out) - 1
		if last >= 0 {
			dip := float64(b.start - out[last].end)
			if dip*g.width < longestDip && dip < (out[last].len()+b.len())/dipParts {
				out[last].end = b.end
				continue
			}
		}
		out = append(out, b)
	}
	return slices.DeleteFunc(out, func(b bout) bool { return b.len()*g.width < minBout })
}

// chains appends the runs of bouts of like level that pass as repeats. Regular
// ones are alike in length too; the others may rise and fall, as a pyramid does.
func (g *signal) chains(chains []chain, bouts []bout, regular bool) []chain {
	const (
		// The shares by which a bout's length may differ: from the mean of a regular
		// chain, and from the bout before it in any other.
		regularLength, freeLength = 0.3, 0.6
		shortestFree              = 25  // s of a bout that is not regular
		freeRestParts             = 8   // its rest is at least one part in so many of it
		restSlack                 = 240 // s by which a rest may exceed twice the work
		longChain                 = 12  // bouts, of which the first cannot spoil the score alone
	)
	for first := 0; first < len(bouts); {
		length := bouts[first].len()
		level := g.level(bouts[first])
		n := 1
		for _, b := range bouts[first+1:] {
			before := bouts[first+n-1]
			rest := float64(b.start-before.end) * g.width
			longer := max(b.len(), before.len()) * g.width
			fits := like(b.len(), length, regularLength+1/length)
			if !regular {
				shorter := min(b.len(), before.len()) * g.width
				fits = like(b.len(), before.len(), freeLength) && shorter >= shortestFree &&
					rest >= longer/freeRestParts
			}
			if !fits || rest > min(longestRest, restSlack+2*longer) || !like(g.level(b), level, likeLevel*g.spread) {
				break
			}
			n++
			length += (b.len() - length) / float64(n)
			level += (g.level(b) - level) / float64(n)
		}
		score := g.score(bouts[first:first+n], bouts)
		if score > 0 {
			chains = append(chains, chain{bouts[first : first+n], score})
		} else if n < longChain {
			n = 1 // a stray first bout may have spoilt it
		}
		first += n
	}
	return chains
}

// like reports whether two numbers differ by at most a share of the larger.
func like(a, b, share float64) bool { return math.Abs(a-b) <= share*max(a, b) }
