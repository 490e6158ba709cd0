package analysis

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// joinOvers replaces reps by the block that holds them, if what lies between them
// is work too: they are then the overs of an over-under.
func (g *signal) joinOvers(reps []Rep, blocks []block) []Rep {
	for _, b := range blocks {
		whole := Rep{Span: g.span(b.bout), Evidence: Repeated}
		inside := overlapping(whole.Span)
		for _, r := range reps {
			if inside(r) {
				whole.Overs = append(whole.Overs, r.Span)
				whole.Evidence = max(whole.Evidence, r.Evidence)
			}
		}
		if len(whole.Overs) < 2 {
			continue
		}
		core := streams.Span{First: whole.Overs[0].First, Last: whole.Overs[len(whole.Overs)-1].Last}
		over := g.output.mean(g.set, whole.Overs...)
		rests := slices.ContainsFunc(between(core, whole.Overs), func(gap streams.Span) bool {
			return !(g.level(g.bout(gap))-b.easy >= leastUnder*(over-b.easy))
		})
		if rests {
			continue
		}
		at := slices.IndexFunc(reps, inside)
		whole.Span = streams.Span{First: min(whole.Span.First, core.First), Last: max(whole.Span.Last, core.Last)}
		reps = slices.Replace(reps, at, at+len(whole.Overs), whole)
	}
	return reps
}

// completeOvers gives the reps, which are in order, their overs and their outer unders.
func (g *signal) completeOvers(reps []Rep) {
	for i := range reps {
		r := &reps[i]
		if r.Overs == nil {
			r.Overs = oversIn(g.set, g.output, r.Span)
		}
		if r.Overs == nil {
			continue
		}
		room := g.over
		if i > 0 {
			room.First = reps[i-1].Span.Last
		}
		if i+1 < len(reps) {
			room.Last = reps[i+1].Span.First
		}
		core := streams.Span{First: r.Overs[0].First, Last: r.Overs[len(r.Overs)-1].Last}
		wide := g.withOuterUnders(core, between(core, r.Overs)).Intersect(room)
		r.Span = streams.Span{First: min(r.Span.First, wide.First), Last: max(r.Span.Last, wide.Last)}
	}
}

// withOuterUnders widens the span from the first over to the last by an under at
// either end, if one is there. An under may be too little above the warm-up to show by itself.
func (g *signal) withOuterUnders(core streams.Span, unders []streams.Span) streams.Span {
	if len(unders) == 0 {
		return core
	}
	s := g.set
	level := g.output.mean(g.set, unders...)
	seconds := s.Totals(unders...).Elapsed / float64(len(unders))
	shifted := func(i int, by float64) int {
		return max(g.over.First, min(g.over.Last, s.Search(streams.Time, s.At(streams.Time, i)+by)))
	}
	under := func(first, last int) bool {
		return like(g.output.mean(s, streams.Span{First: first, Last: last}), level, 2*blockLevelStep*g.spread)
	}
	before, after := shifted(core.First, -seconds), shifted(core.Last, seconds)
	if under(before, core.First) {
		core.First = before
	}
	if under(core.Last, after) {
		core.Last = after
	}
	return core
}

// oversIn returns the harder parts of an effort that goes over and under its mean
// like clockwork, or nil.
func oversIn(s *streams.Set, o Output, sp streams.Span) (overs []streams.Span) {
	const (
		shortest     = 240  // s of an effort
		shortestPart = 14   // s of an over
		leastSwing   = 0.06 // from under to over, in units of the spread
		mostSwing    = 0.7  // more than that is work and rest
		price        = 6    // s that an over must gain to be cut out
		swingFit     = 0.6  // the least [signal.fit]
		leastCovered = 0.5  // the share of the effort from its first over to its last
	)
	if s.Totals(sp).Counted < shortest {
		return nil
	}
	g := newSignal(s, o, sp, binSeconds)
	if len(g.bins) == 0 {
		return nil
	}
	// Overs may be far briefer than unders, so the mean is not half way between them.
	sorted := slices.Sorted(slices.Values(g.smoothed(shortestPart)))
	low, high := quantile(sorted, 0.1), quantile(sorted, 0.9)
	if high-low < leastSwing*g.spread*low || high <= low {
		return nil
	}
	gains := make([]float64, len(g.bins))
	for i, v := range g.bins {
		gains[i] = clip((2*v - low - high) / (high - low))
	}
	bouts := slices.DeleteFunc(cut(gains, price/g.width), func(b bout) bool { return b.len()*g.width < shortestPart })
	if len(bouts) < 2 {
		return nil
	}
	over, under := g.levels(bouts)
	swing := (over/under - 1) / g.spread
	covered := float64(bouts[len(bouts)-1].end-bouts[0].start) / float64(len(g.bins))
	if swing < leastSwing || swing > mostSwing || covered < leastCovered || !g.evenly(bouts) ||
		g.fit(bouts, (over+under)/2) < swingFit {
		return nil
	}
	for _, b := range bouts {
		overs = append(overs, g.span(b))
	}
	return overs
}

// evenly reports whether the overs, and the unders between them, keep to one length each.
func (g *signal) evenly(overs []bout) bool {
	lengths, rests := lengthsOf(overs)
	if len(overs) == 2 { // one under has nothing to be compared with, but what lies outside
		outside := float64(len(g.bins)) - lengths[0] - lengths[1] - rests[0]
		return like(lengths[0], lengths[1], likeLength/4) && like(outside, rests[0], likeLength/4)
	}
	return regularity(lengths)+regularity(rests) >= clockwork*float64(len(overs)-1)
}
