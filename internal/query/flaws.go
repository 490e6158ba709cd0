package query

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Flaw is what is amiss, within the range, with a stream that a query uses.
type Flaw struct {
	Key        streams.Key
	Impossible int     // readings that were left out
	Worst      float64 // the highest of those
	Missing    float64 // the share of the range in dropouts and stuck readings, if 1% or more
}

// Streams returns the measured streams that the query uses, in order.
func (q *Query) Streams() []streams.Key {
	keys := []streams.Key{q.Grouping.Key}
	for _, m := range q.Measures {
		keys = append(keys, m.Field().Key, m.Other)
	}
	for _, f := range slices.Concat(q.Tested, q.alsoTested) {
		keys = append(keys, f.Key)
	}
	for _, d := range q.Derived {
		keys = append(keys, d.Set.Info(d.Key).From...)
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(k streams.Key) bool { return !q.subject.Set.Info(k).Measured })
}

func (e *evaluator) flaws() (flaws []Flaw) {
	const leastMissing = 0.01
	for _, k := range e.Streams() {
		f := Flaw{Key: k, Worst: math.Inf(-1)}
		for _, fault := range e.set.Faults(k) {
			switch sp := fault.Span.Intersect(e.span); {
			case sp.Len() < 1:
			case fault.Kind == streams.Impossible:
				f.Impossible += sp.Len()
				f.Worst = max(f.Worst, fault.Worst)
			default:
				f.Missing += e.duration(streams.Span{First: max(sp.First-1, e.span.First), Last: sp.Last})
			}
		}
		f.Missing /= e.total
		if !(f.Missing >= leastMissing) {
			f.Missing = 0
		}
		if f.Impossible > 0 || f.Missing > 0 {
			flaws = append(flaws, f)
		}
	}
	return flaws
}

// uncounted returns [Result.Uncounted].
func (e *evaluator) uncounted(rows []Row) float64 {
	whole := e.span == e.set.All() && e.Where == "" && e.Grouping.Kind == Ungrouped
	timed := slices.ContainsFunc(e.Measures, func(m Measure) bool {
		stated := m.Def == figure.MovingTime || m.Def == figure.Avg && m.Stream == streams.Speed
		return m.Def == figure.Duration && m.When == "" || stated && !whole
	})
	sampled := slices.ContainsFunc(rows, func(r Row) bool { return !r.AsRecorded })
	if !timed || !sampled || e.skipPause || e.filter.stops {
		return 0
	}
	own := e.duration(e.set.All())
	more := e.subject.Activity.MovingTime.Float() - own
	if more > own/100 || more < -own/100 && whole && e.set.Basis() == "timer time" {
		return more
	}
	return 0
}
