package analysis

import (
	"math"
	"slices"
	"sort"

	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/streams"
)

type effortsKey Output

// foundEfforts returns the efforts that the output shows, in order, with only
// their spans and their evidence. The result is shared.
func foundEfforts(s *streams.Set, o Output, sp streams.Span) []Rep {
	if sp != s.All() {
		return findEfforts(s, o, sp)
	}
	return streams.Memo(s, effortsKey(o), func() []Rep { return findEfforts(s, o, sp) })
}

func findEfforts(s *streams.Set, o Output, sp streams.Span) []Rep {
	if s.Totals(sp).Elapsed < 6*minBout {
		return nil
	}
	fine := newSignal(s, o, sp, binSeconds)
	var repeats []Rep
	for _, b := range fine.repeats() {
		span := fine.span(b)
		if len(repeats) > 0 {
			span.First = max(span.First, repeats[len(repeats)-1].Span.Last)
		}
		if span.Len() > 1 {
			repeats = append(repeats, Rep{Span: span, Evidence: Repeated})
		}
	}
	return withBlocks(s, o, sp, repeats)
}

// span returns the samples of a bout, with each end where the output best steps
// across the level half way between the bout and what lies beside it.
func (g *signal) span(b bout) streams.Span {
	const flank = 5 // bins
	before := bout{max(0, b.start-flank), b.start + 1}
	after := bout{b.end - 1, min(len(g.bins), b.end+flank)}
	level := stats.Median(slices.Clone(g.bins[b.start:b.end]))
	sp := g.over // where nothing lies beside it, the bout goes on to the end
	if b.start > 0 {
		sp.First = g.edge(b.start, (level+g.level(before))/2, 1)
	}
	if b.end < len(g.bins) {
		sp.Last = g.edge(b.end, (level+g.level(after))/2, -1)
	}
	return sp
}

// edge returns the sample within three bins of a bin's start at which the output
// best steps across a level: upwards for direction 1, downwards for -1.
func (g *signal) edge(bin int, level, direction float64) int {
	s := g.set
	clock := g.set.Values(streams.Time)
	sums := g.output.integral(g.set)
	at := clock[g.over.First] + float64(bin)*g.width
	reach := 3 * g.width
	best := min(g.over.Last, s.Search(streams.Time, at))
	least := math.Inf(1)
	for i := max(g.over.First, s.Search(streams.Time, at-reach)); i <= g.over.Last && clock[i] <= at+reach; i++ {
		excess := direction * (sums.y[sort.SearchFloat64s(sums.x, clock[i])] - level*clock[i])
		if excess < least {
			best, least = i, excess
		}
	}
	return best
}

// bout returns the bins nearest to a span.
func (g *signal) bout(sp streams.Span) bout {
	bin := func(i int) int {
		seconds := g.set.At(streams.Time, i) - g.set.At(streams.Time, g.over.First)
		return max(0, min(len(g.bins), int(math.Round(seconds/g.width))))
	}
	return bout{bin(sp.First), bin(sp.Last)}
}

// snapped returns a found effort with the bounds of laps, if both of its ends lie close to one.
func snapped(s *streams.Set, r Rep, laps []streams.Span) Rep {
	const (
		nearest  = 4    // s that always count as close
		farthest = 20   // s that never do
		share    = 0.08 // of the effort's length, in between
	)
	reach := max(nearest, min(farthest, share*s.Totals(r.Span).Elapsed))
	closest := func(sample int, end func(streams.Span) int) (found int) {
		found, least := -1, reach
		next := sort.Search(len(laps), func(i int) bool { return end(laps[i]) >= sample })
		for _, lap := range laps[max(0, next-1):min(len(laps), next+1)] {
			off := math.Abs(s.At(streams.Time, end(lap)) - s.At(streams.Time, sample))
			if off <= least {
				found, least = end(lap), off
			}
		}
		return found
	}
	first := closest(r.Span.First, func(lap streams.Span) int { return lap.First })
	last := closest(r.Span.Last, func(lap streams.Span) int { return lap.Last })
	if first >= 0 && last > first {
		r.Span, r.Lap = streams.Span{First: first, Last: last}, true
	}
	return r
}
