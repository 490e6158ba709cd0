package query

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Flaw is what is amiss, within the range, with a stream that a query uses.
type Flaw struct {
	Key        streams.Key
	Impossible int     // readings that were left out
	Worst      float64 // the highest of those
	Missing    float64 // s of dropouts and stuck readings, if that is 1% of the range or more
	Clean      float64 // the mean power without dropouts, where it is 1% higher; else NaN
}

// Streams returns the measured streams that the query uses, in order.
func (q *Query) Streams() []streams.Key {
	keys := []streams.Key{q.Grouping.Key}
	for _, m := range q.Measures {
		keys = append(keys, m.Key, m.Other.Key)
	}
	for _, f := range q.Tested {
		keys = append(keys, f.Key)
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(k streams.Key) bool { return !k.Info(q.subject.Set.Gait()).Measured })
}

func (e *evaluator) flaws(matched Group) (flaws []Flaw) {
	for _, k := range e.Streams() {
		f := Flaw{Key: k, Worst: math.Inf(-1), Clean: math.NaN()}
		for _, fault := range e.set.Faults(k) {
			switch sp := fault.Span.Intersect(e.span); {
			case sp.Len() < 1:
			case fault.Kind == streams.Impossible:
				f.Impossible, f.Worst = f.Impossible+sp.Len(), max(f.Worst, fault.Worst)
			default:
				f.Missing += e.duration(streams.Span{First: max(sp.First-1, e.span.First), Last: sp.Last})
			}
		}
		if !(f.Missing >= e.total/100) {
			f.Missing = 0
		}
		if k == streams.Power && slices.ContainsFunc(e.Measures, func(m Measure) bool { return m.Func == Avg && m.Key == k }) && e.set.Faults(k) != nil {
			if avg := e.set.Mean(k, matched.steps...); avg.Clean > 1.01*avg.Value {
				f.Clean = avg.Clean
			}
		}
		if f.Impossible > 0 || f.Missing > 0 || f.Clean > 0 {
			flaws = append(flaws, f)
		}
	}
	return flaws
}
