package query

import (
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
)

// timeIn binds time_in(condition): the duration of the steps in which the condition holds too.
func (b *binder) timeIn(item expr.Call) Measure {
	b.need(item.Place, streams.Time)
	where, outer, tested := b.Where, b.filter, b.Tested
	b.filter, b.Tested = filter{}, nil
	b.where(item.Condition)
	m := Measure{Def: figure.Duration, When: b.Where}
	if b.inner == nil {
		b.inner = map[string]filter{}
	}
	b.inner[m.When] = b.filter
	b.alsoTested = append(b.alsoTested, b.Tested...)
	b.Where, b.filter, b.Tested = where, outer, tested
	return m
}

// A selection is the steps that one time_in counts.
type selection struct {
	marks []mark // of the samples of the range; nil if all match
	clock []float64
}

// timeIn returns the seconds of some steps that meet the condition of a measure.
func (e *evaluator) timeIn(m Measure, s figure.Subject) figure.Value {
	own, found := e.selections[m.When]
	if !found {
		inner := newEvaluator(&Query{subject: e.subject, filter: e.inner[m.When]})
		own = selection{inner.marks, inner.clock}
		e.selections[m.When] = own
	}
	s = s.AsSampled()
	s.Selection.Clock = own.clock
	v := s.Get(figure.Duration)
	v.Seconds = v.V
	if own.marks == nil {
		return v
	}
	seconds, always := 0.0, stepMark
	for _, sp := range s.Steps {
		marks := own.marks[sp.First+1-e.span.First : sp.Last+1-e.span.First]
		before := own.clock[sp.First]
		for i, now := range own.clock[sp.First+1:][:len(marks)] {
			seconds += (now - before) * countsAs[marks[i]&bothMarks]
			before, always = now, always&marks[i]
		}
	}
	if always == 0 { // otherwise it is the duration, which may be that between exact marks
		v.V, v.Sampled = seconds, seconds
	}
	return v
}

// countsAs is 1 for the marks of a step that matches. Looking it up takes no branch.
var countsAs = [...]float64{stepMark: 1, bothMarks: 1}

// overlap returns what two ordered lists of spans share, in parts of at least so many samples.
func overlap(xs, ys []streams.Span, least int) (shared []streams.Span) {
	for len(xs) > 0 && len(ys) > 0 {
		if both := xs[0].Intersect(ys[0]); both.Len() >= least {
			shared = append(shared, both)
		}
		if xs[0].Last < ys[0].Last {
			xs = xs[1:]
		} else {
			ys = ys[1:]
		}
	}
	return shared
}
